# A mistake is any of the three, banned or not: 0.3 / 3 each.
rules:
  - ban: raid
fallback: first
mistakes: 30%

# flags: --chooser game/player.yaml
# expect responses[Pay the toll.].chosen / games ~ 0.8
# expect responses[Raid the ferry.].chosen / games ~ 0.1
