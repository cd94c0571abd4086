calendar: {turns: 5}
mud: {strict: yes}
# expect scenes[quests.unstarted].p_seen = 0
# expect scenes[quests.shut].p_seen = 0
# expect scenes[quests.circle].p_seen = 0
# expect scenes[quests.circle.1].p_seen = 1
