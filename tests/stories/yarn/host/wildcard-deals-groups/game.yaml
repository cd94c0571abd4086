calendar: {turns: 1}
scenes:
  "*": {in_deck: true}
