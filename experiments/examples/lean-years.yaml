# With poorer harvests, a player who listens to the ring should be pressed but not doomed.
game: ../../scenes/games/ashvale
games: 4000
chooser: advice
set:
  crop_yield: 0.7
expect:
  - no faults
  - ending("Starved") between 5% and 60%
  - mean(.people, 10) > 600
