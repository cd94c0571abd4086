# You keep the ferry at Alder Crossing for twelve years.
# This file sets the calendar and the starting state. Scripts are the .osl files beside it.
name: Alder Crossing

calendar:
  seasons: [Spring, Summer, Autumn, Winter]
  years: 12

deck:
  draws_per_season: 1     # one scene a season, from those whose conditions hold
  cooldown_years: 2       # how long a mayRepeat scene stays away

# Constants. Try another value without editing: sagasim run . --set fare=3
params:
  fare: 2
  rent: 14

# Starting values. d6 is a roll of a die, so no two games need start alike.
variables:
  .silver: 20 + d6
  .hull: 10
  .goodwill: 0
  Rowing: 2 + d3          # `test Rowing` reads this

# Scripts that run the economy.
hooks:
  season: code_Season
  year: code_Year

# Recorded at the end of each year. Any expression will do.
track: [.silver, .hull, .goodwill]
