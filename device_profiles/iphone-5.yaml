# The iPhone 5 (2012): the first taller screen.
version: 1
extends: iphone-4
name: iPhone 5
height: 568
gpu: PowerVR SGX543MP3     # estimate
max_texture_size: 4096     # estimate
npot_textures: full        # estimate
texture_memory_mb: 600     # all that an app can use of 1 GB; estimate
os: iOS 10                 # estimate
draw_call_budget: 150      # estimate
overdraw_budget: 16        # estimate
