odds: {scene_1Ford/1: 3}
