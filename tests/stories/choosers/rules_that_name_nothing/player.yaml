rules:
  - scene: scene_1Frod # expect warning at 12: "scene_1Ford"
    pick: Pay
  - tag: rivre # expect warning: "river"
    pick: Pay
  - ban: Wadde # expect warning: "Wade"

# flags: --chooser game/player.yaml
