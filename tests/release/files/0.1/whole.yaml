# The first iPhone (2007). "Estimate" marks a figure for which we have no published source.
version: 1
name: iPhone

width: 320                 # points, held in portrait
height: 480
scale: 1                   # pixels to a point
ppi: 163

gpu: PowerVR MBX Lite
max_texture_size: 1024
npot_textures: none        # sides that are not powers of two: none, limited (no mipmaps) or full
texture_memory_mb: 24      # shared with the frame buffer; estimate
pvrtc_square: true
pvrtc_min_bytes: 32        # for each mipmap level

max_touches: 5
hardware: [accelerometer, proximity, location, microphone, camera, vibration]  # estimate
sensor_rate: 60            # readings a second; estimate
accelerometer_range: 2.3   # g, where readings clip

os: iPhone OS 3.1.3        # estimate
multitasking: false        # the home button ends the game
keyboard_portrait: 216     # height in points; estimate
keyboard_landscape: 162    # estimate
