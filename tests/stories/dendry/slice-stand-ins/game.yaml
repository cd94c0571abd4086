dendry:
  stand_ins:
    innerWidth: 1024
    window.rollDie(): Math.floor(Math.random() * 6) + 1
    root.scene.dry:4: Q.gold = 5
