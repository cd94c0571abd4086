calendar: {turns: 60}
params: {sure: 1}
mud:
  finish_chance: 0.5
  stage_chances: {q: {2: sure}}
# The quest starts in turn 1. One wait is 2 turns on average, and the longer of two is 8/3.
# expect scenes[quests.q.a].first_year ~ 3 +- 0.06
# expect scenes[quests.q.1].first_year ~ 3.667 +- 0.07
# expect scenes[quests.q].first_year ~ 4.667 +- 0.07
# expect scenes[quests.q.1].runs = games
# expect tracked[q.done].mean[2] = 0
# expect tracked[q.done].mean[3] ~ 1/4
# expect assumptions.length = 3
