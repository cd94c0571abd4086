calendar: {turns: 2}
mud: {strict: yes}
track: [q.stage1, q.stage2, q.stage3, q.stage5, q.stage6]
# expect tracked[q.stage1].mean = [0, 2, 2]
# expect tracked[q.stage2].mean = [0, 0, 0]
# expect tracked[q.stage3].mean = [0, 0, 0]
# expect tracked[q.stage5].mean = [0, 1, 1]
# expect tracked[q.stage6].mean = [0, 1, 2]
# expect scenes[quests.q.1].runs = games
