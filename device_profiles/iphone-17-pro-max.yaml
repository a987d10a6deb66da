# The iPhone 17 Pro Max (2025): the largest screen that does not fold. Its insets are the 17's.
version: 1
extends: iphone-17
name: iPhone 17 Pro Max
width: 440
height: 956
gpu: Apple A19 Pro         # estimate
texture_memory_mb: 6000    # estimate
keyboard_portrait: 311     # estimate
