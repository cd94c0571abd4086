# How harvests and herds decide whether Ashvale starves. Run it with `sagasim sweep`.
game: ../../scenes/games/ashvale
games: 1000
vary:
  crop_yield: 0.66..0.82 by 0.04
  calving: [0.15, 0.2, 0.25]
measure:
  - ending("Starved")
  - median(.cattle, 30)
