# The iPhone Duo (2026), which folds. Its sizes and insets were measured by others in Apple's simulator, not on a phone.
version: 1
extends: iphone-17
name: iPhone Duo
width: 466                 # the outer screen
height: 678
gpu: Apple A20             # estimate
texture_memory_mb: 6000    # estimate
os: iOS 27                 # estimate
keyboard_portrait: 301     # estimate, for both screens
keyboard_landscape: 188    # estimate, likewise
safe_area_portrait: [0, 84, 34, 0]
safe_area_landscape: [0, 84, 34, 0]  # estimate
corner_radius: 44          # estimate
cutout: none               # estimate

inner_width: 669
inner_height: 951
safe_area_inner: [0, 0, 34, 0]  # in landscape; in portrait it is an estimate
fold_width: 40             # across the middle of the inner screen's long side
