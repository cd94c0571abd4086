# What the game's engine does with inn.ink.
calendar: {turns: 7}
scenes:
  "card_*": {when: _NAME()}
assumptions:
  storm: {chance: 0.25, per: turn}
host:
  once: "#once"
  on:
    award(name): awards += 1
track: [coins, awards]
