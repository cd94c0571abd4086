calendar: {turns: 1}
scenes:
  "talk:smith": {weight: 3}
variables: {"item:ore": d4}
