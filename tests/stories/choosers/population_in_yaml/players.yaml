# Raids: 0.2 + 0.3 / 3. Tolls: 0.5 + 0.3 / 3.
personas:
  first: 50%
  raider:
    share: 0.2
    chooser:
      rules: [pick: raid]
  miser:
    share: 30%
    chooser: {greedy: gold, depth: 1, rollouts: 2}

# flags: --chooser game/players.yaml
# expect responses[Raid the ferry.].chosen / games ~ 0.3
# expect responses[Pay the toll.].chosen / games ~ 0.6
