# The iPhone 3GS (2009).
version: 1
extends: iphone
name: iPhone 3GS
gpu: PowerVR SGX535
max_texture_size: 2048
npot_textures: limited
texture_memory_mb: 90      # no cap of its own, so all that an app can use of 256 MB; estimate
hardware: [accelerometer, proximity, location, microphone, compass, camera, vibration]  # estimate, but for the compass
os: iOS 4.2.1
multitasking: true
draw_call_budget: 60       # estimate
overdraw_budget: 20        # estimate: the iPhone 4's GPU, with a quarter of its pixels
