name: a menu with all hidden is a dead end
