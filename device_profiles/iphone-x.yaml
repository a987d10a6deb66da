# The iPhone X (2017): the first with a notch and a home indicator.
version: 1
extends: iphone-se
name: iPhone X
height: 812
scale: 3
ppi: 458                   # estimate
gpu: Apple A11             # estimate
texture_memory_mb: 1400    # estimate
os: iOS 16                 # estimate
keyboard_portrait: 301     # 335 with the strip under it; estimate: the 16's
keyboard_landscape: 187    # 208 with the strip; estimate, likewise
safe_area_portrait: [44, 0, 34, 0]
safe_area_landscape: [0, 44, 21, 44]
corner_radius: 39          # estimate
cutout: notch
cutout_width: 209          # estimate
cutout_height: 30          # estimate
home_indicator: true
upside_down: false         # estimate
draw_call_budget: 600      # estimate
overdraw_budget: 20        # estimate
