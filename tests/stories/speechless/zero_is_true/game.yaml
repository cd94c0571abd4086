name: zero is true
