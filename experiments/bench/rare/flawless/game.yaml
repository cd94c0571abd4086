# No slip in twenty menus, judged only at the end.
# odds: (1/3)**20
calendar: {turns: 21}
