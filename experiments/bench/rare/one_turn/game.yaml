# Nine rolls in one script, added up.
# odds: (1/12)**9
calendar: {turns: 1}
