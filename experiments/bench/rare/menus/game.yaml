# Ten menus, one within another, in one turn.
# odds: (1/4)**10
calendar: {turns: 1}
