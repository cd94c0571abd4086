rules:
  - {tag: river, pick: 2}
fallback: first

# flags: --chooser game/player.yaml
# expect responses[Wade.].chosen = scenes[scene_1Ford].runs
# expect responses[Bribe.].chosen = scenes[scene_2Gate].runs
