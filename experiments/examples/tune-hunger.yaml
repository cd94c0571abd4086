# For `sagasim tune`: how good must harvests be for one careless clan in ten to starve, and what
# weight then lets a quarter of players see the shadows dance?
game: ../../scenes/games/ashvale
vary:
  crop_yield: 0.6..1
  weight.scene_1213TheShadowsDance: 0.1..20
target:
  - ending("Starved") = 10%
  - seen(scene_1213TheShadowsDance) = 25%
