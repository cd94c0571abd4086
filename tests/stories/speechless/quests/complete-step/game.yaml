calendar: {turns: 2}
assumptions:
  "(until (complete-p (unit 'wolves)))": {chance: 0.5, per: read}
