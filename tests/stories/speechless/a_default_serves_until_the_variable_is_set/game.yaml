name: a default serves until the variable is set
