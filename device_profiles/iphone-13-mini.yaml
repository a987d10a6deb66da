# The iPhone 13 mini (2021): the smallest screen with a notch.
version: 1
extends: iphone-x
name: iPhone 13 mini
scale: 3                   # as an app draws; the panel shows it at 2.88
ppi: 476                   # estimate
gpu: Apple A15             # estimate
texture_memory_mb: 2000    # estimate
os: iOS 26                 # estimate
safe_area_portrait: [50, 0, 34, 0]
safe_area_landscape: [0, 50, 21, 50]  # estimate
corner_radius: 44          # estimate
cutout_width: 175          # estimate
cutout_height: 37          # estimate
draw_call_budget: 1200     # estimate
overdraw_budget: 40        # estimate
