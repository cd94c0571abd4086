calendar: {turns: 2}
scenes:
  "#shop": {}
  "#place: square": {}
  "Sm*": {in_deck: false}
