# What must stay true of Ashvale when it is played carelessly.
game: ../../scenes/games/ashvale
games: 10000
expect:
  - no faults
  - seen(scene_501MotherTallow) > 95%
  - seen(scene_1215TheCowOverhead) between 0.1% and 2%
  - ending("Starved") = 25% +- 5%
  - median(.cattle, 30) > 400
  - chance(.mood < -20, 10) < 0.1
