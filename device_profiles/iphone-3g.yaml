# The iPhone 3G (2008): the first iPhone's screen and GPU. It ran iOS 4, but without multitasking.
version: 1
extends: iphone
name: iPhone 3G
os: iOS 4.2.1              # estimate
