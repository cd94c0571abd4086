calendar: {turns: 3}
mud: {strict: yes}
# expect scenes[quests.q].p_seen ~ 1/27
# expect scenes[quests.q].first_year = 3
# expect scenes[quests.q.1].p_seen ~ 7/27
# Three waits of three turns each.
# run: run game --turns 200 --json
# expect scenes[quests.q].first_year ~ 9 +- 0.2
