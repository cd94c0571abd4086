# Speechless with quest files in small: a sequence quest that leads to a quest with tasks.
name: The dry cistern
calendar:
  turns: 12                 # a turn is one talk
assumptions:                # how soon the player gets things done, which only the engine knows
  "(until (nearby-p 'sluice 'player))": {chance: 0.4, per: read}
  "(until (complete-p (unit 'rats)))": {chance: 0.5, per: read}
