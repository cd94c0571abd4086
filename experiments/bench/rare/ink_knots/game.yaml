# Twelve rooms with one right door in five.
# odds: (1/5)**12
