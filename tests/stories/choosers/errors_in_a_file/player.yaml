rules:
  - pik: Pay # expect error at 5: "pick"
  - scene: scene_1Ford # expect error: exactly one of
  - weight: {Pay: -1} # expect error: 0 or more
  - use: 50% first, 50% random # expect error: cannot be part of another
  - use: nobody.yaml # expect error: cannot find
fallback: advise # expect error at 11: "advice"
mistakes: 5 # expect error: from 0% to 100%

# flags: --chooser game/player.yaml
