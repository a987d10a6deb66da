# The first iPad (2010), with the 3GS's GPU and memory.
version: 1
extends: iphone-3gs
name: iPad
width: 768
height: 1024
ppi: 132                   # estimate
max_touches: 11
hardware: [accelerometer, location, microphone, compass]  # estimate
keyboard_portrait: 264     # estimate
keyboard_landscape: 352    # estimate
overdraw_budget: 6         # estimate
