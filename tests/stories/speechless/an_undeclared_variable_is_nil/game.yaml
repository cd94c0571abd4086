name: an undeclared variable is nil
