# The first iPod touch (2007). Its largest texture is taken to be the iPhone's, whose GPU it shares.
version: 1
extends: iphone
name: iPod touch
hardware: [accelerometer, location]  # estimate
