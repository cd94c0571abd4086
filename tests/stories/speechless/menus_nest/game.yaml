name: menus nest
