# Eight rolls in a tunnel, counted by a function.
# odds: (1/20)**8
