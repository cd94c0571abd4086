# The game of docs/guides/balancing.md, with its faults left in.
name: Salt Caravan
calendar:
  turns: 12
params:
  toll: 0
  reward: 0
  well: 4
  thirst: 3
  salt_price: 6
variables:
  silver: 20
  water: 20
hooks:
  season: code_Day
track: [silver, water]
balance:
  goals: [silver, NOT Ending("Parched")]
