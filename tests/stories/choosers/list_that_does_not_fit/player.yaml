# There is no fourth offer, so the rest of the list is dropped too.
choices: [2, 4, 3]
fallback: first

# flags: --chooser game/player.yaml
# expect responses[0].chosen = 200
# expect responses[1].chosen = 100
