extends: iphone-4
name: Tall phone
height: 568
