# "raid" is not in "afraid". The last ban would leave nothing, so it is set aside. That leaves 3 to 1.
rules:
  - ban: RAID
  - scene: "*ford"
    weight: {pay * toll: 3}
  - ban: [1, 2]
  - when: gold > 1
    pick: 2

# flags: --chooser game/player.yaml
# expect responses[Raid the ferry.].chosen = 0
# expect responses[Pay the toll.].chosen / games ~ 3/4
# run: show results.h5 rules --json
# expect rules[0].matched = games
# expect rules[2].set_aside = games
# expect rules[3].matched = 0
# run: show results.h5
# expect line: game/player.yaml:7: never matched: when: gold > 1; pick: 2
