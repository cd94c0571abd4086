name: No start
