collect_ignore = ["files"]
