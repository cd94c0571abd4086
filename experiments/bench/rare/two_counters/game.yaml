# Five of each of two answers in ten menus of eight.
# odds: (1/8)**10 * 252
calendar: {turns: 11}
variables: {debt: 50}
