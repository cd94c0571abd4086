name: a random label can be empty
