calendar: {turns: 3}
