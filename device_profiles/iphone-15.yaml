# The iPhone 15 (2023), with the island.
version: 1
extends: iphone-x
name: iPhone 15
width: 393
height: 852
ppi: 460
gpu: Apple A16             # estimate
texture_memory_mb: 3000    # estimate
os: iOS 17                 # estimate
keyboard_portrait: 301     # 335 with the strip under it, as measured on the 16, which has the same screen
keyboard_landscape: 188    # 208 with the strip, likewise
safe_area_portrait: [59, 0, 34, 0]
safe_area_landscape: [0, 59, 20, 59]  # likewise
corner_radius: 55
cutout: island
cutout_width: 126          # estimate
cutout_height: 37          # estimate
cutout_top: 11             # estimate
draw_call_budget: 1500     # estimate
overdraw_budget: 40        # estimate
