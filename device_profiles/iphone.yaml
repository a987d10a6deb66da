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
keyboard_portrait: 216     # height in points, above any bottom inset; estimate
keyboard_landscape: 162    # estimate

safe_area_portrait: [0, 0, 0, 0]   # insets in points: top, right, bottom, left
safe_area_landscape: [0, 0, 0, 0]
corner_radius: 0           # of the screen, in points
cutout: none               # none, notch or island: centred at the top of the portrait panel
cutout_width: 0
cutout_height: 0
cutout_top: 0              # its distance from the top edge
home_indicator: false      # a bar on the screen in place of the home button
upside_down: true          # whether the interface follows the device upside down

inner_width: 0             # of the inner screen of a phone that folds, in points
inner_height: 0
safe_area_inner: [0, 0, 0, 0]
fold_width: 0              # of the strip across its middle that controls should keep out of
simulated_motion: false    # whether a game gets tilt and shakes with no accelerometer, as in a computer's browser

draw_call_budget: 30       # in a frame; estimate, from informal measurements
overdraw_budget: 6         # screens of pixels filled in a frame; estimate, likewise
