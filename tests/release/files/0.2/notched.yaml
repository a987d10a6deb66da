version: 1
extends: iphone-4
name: Notched phone
width: 360
height: 640
scale: 1.5
safe_area_portrait: [30, 0, 20, 0]
safe_area_landscape: [0, 30, 10, 30]
corner_radius: 24
cutout: island
cutout_width: 90
cutout_height: 20
cutout_top: 6
home_indicator: true
upside_down: false
draw_call_budget: 45
overdraw_budget: 7
