calendar: {turns: 3}
track: ['Var("item:reed")']
assumptions:
  "(until (nearby-p 'ford 'player))": {chance: 0.5, per: read}
  "(until (have 'item:reed 3))": {chance: 0.25, per: read}
  "(item-count 'item:reed)": 0
