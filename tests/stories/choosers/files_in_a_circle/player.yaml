fallback: player.yaml # expect error: in a circle

# flags: --chooser game/player.yaml
