# The first visit picks, and so never meets the ban. The second hands over with the ban in force, and
# the third goes to the fallback with it.
rules:
  - when: gold = 1
    pick: pay
  - ban: pay
  - when: gold = 2
    use: other.yaml
fallback: first

# flags: --chooser game/player.yaml
# expect responses[0].chosen = games
# expect responses[1].chosen = games
# expect responses[2].chosen = games
# expect text: > Pay
# expect text: > Raid
# expect text: > Wade
