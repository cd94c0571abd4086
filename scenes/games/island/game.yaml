# The game of docs/guides/economy.md, with its fault left in.
name: Pine Island
calendar: {seasons: [Summer], years: 60}
deck: {cooldown_years: 2}
params:
  regrowth: 0.06 # new trees a year for each that stands, up to 250
  firewood: 0.1  # trees a year for each islander
  room: 60       # births stop at so many islanders
  timber: 25     # trees that the trader takes
variables:
  trees: 200
  people: 30
functions:
  Fell(n):
    do: trees = Max(trees - n, 0)
hooks:
  year: code_Year
track: [trees, people]
