# Twelve dice, added up in one script with no branch between them, come to 71 or more.
# odds: (1/6)**12 * 13
calendar: {turns: 1}
