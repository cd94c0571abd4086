# For `sagasim tune`: how good must harvests be for one careless clan in ten to starve, and what
# weight then lets a quarter of players meet the other ring?
game: ../../scenes/games/ashvale
vary:
  crop_yield: 0.6..1
  weight.scene_1406TheOtherRing: 0.01..10
target:
  - ending("Starved") = 10%
  - seen(scene_1406TheOtherRing) = 25%
