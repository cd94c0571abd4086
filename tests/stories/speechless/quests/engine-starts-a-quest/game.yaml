calendar: {turns: 1}
assumptions:
  "(activate 'cave)": 0.25
