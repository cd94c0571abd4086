dendry:
  stand_ins:
    window.luck: 1
    root.scene.dry:2: Q.gold = 5
