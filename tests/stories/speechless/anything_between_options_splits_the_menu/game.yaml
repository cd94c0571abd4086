name: anything between options splits the menu
