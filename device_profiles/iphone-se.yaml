# The iPhone SE (2020): the last screen with a home button.
version: 1
extends: iphone-5
name: iPhone SE
width: 375
height: 667
gpu: Apple A13             # estimate
max_texture_size: 16384    # estimate
texture_memory_mb: 2000    # estimate
accelerometer_range: 8     # estimate
os: iOS 17                 # estimate
keyboard_portrait: 260     # with the row of suggestions
keyboard_landscape: 206
draw_call_budget: 1000     # estimate
overdraw_budget: 40        # estimate
