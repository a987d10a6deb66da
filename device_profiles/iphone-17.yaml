# The iPhone 17 (2025). The 16 Pro and the 17 Pro have the same size and insets.
version: 1
extends: iphone-15
name: iPhone 17
width: 402
height: 874
gpu: Apple A19             # estimate
texture_memory_mb: 4000    # estimate
os: iOS 26                 # estimate
keyboard_portrait: 301     # estimate: the 16's
keyboard_landscape: 188    # estimate, likewise
safe_area_portrait: [62, 0, 34, 0]
safe_area_landscape: [0, 62, 20, 62]
corner_radius: 62          # estimate
cutout_top: 14             # estimate
draw_call_budget: 2000     # estimate
