# The iPhone 4 (2010): the same points as before, with four pixels in each.
version: 1
extends: iphone-3gs
name: iPhone 4
scale: 2
ppi: 326
texture_memory_mb: 300     # all that an app can use of 512 MB; estimate
hardware: [accelerometer, proximity, location, microphone, compass, gyroscope, camera, vibration]  # estimate
overdraw_budget: 8         # estimate, from an informal measurement
