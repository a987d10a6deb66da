# The iPad Air (2020): rounded corners and a home indicator, but no cut-out.
version: 1
extends: iphone-se
name: iPad Air
width: 820                 # estimate
height: 1180               # estimate
ppi: 264                   # estimate
gpu: Apple A14             # estimate
texture_memory_mb: 2800    # estimate
max_touches: 11            # estimate
hardware: [accelerometer, location, microphone, compass, gyroscope, camera]  # estimate
os: iPadOS 17              # estimate
keyboard_portrait: 264     # estimate
keyboard_landscape: 352    # estimate
safe_area_portrait: [0, 0, 25, 0]   # as measured on later models
safe_area_landscape: [0, 0, 25, 0]
corner_radius: 18          # estimate
home_indicator: true
draw_call_budget: 1500     # estimate
overdraw_budget: 30        # estimate
