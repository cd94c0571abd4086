calendar: {turns: 3}
# Of 27 orders, 7 have the map and later the door; 3 of those end at turn 2.
# expect scenes[quests.q].p_seen ~ 7/27
# expect scenes[quests.q].first_year ~ 2.571 +- 0.04
# expect scenes[quests.q.started].p_seen ~ 19/27
# expect tracked[q.done].mean[2] ~ 1/9
