rules:
  - scene: scene_1Frod # expect error at 12: "scene_1Ford"
    pick: Pay
  - tag: rivre # expect error: "river"
    pick: Pay
  - ban: Wadde # expect error: "Wade"

# flags: --chooser game/player.yaml
