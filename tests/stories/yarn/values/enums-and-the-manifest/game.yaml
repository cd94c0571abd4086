start: Start
variables: {mood: Cross, tea: '"Mint"', share: 0.1}
track: [share, share == 0.1, mood == Mood.Cross, is_cross]
# expect line: 1 mint 0 True
# expect tracked[share].end.mean ~ 0.1 +- 0.000000000001
# expect tracked[is_cross].end.mean = 1
# expect tracked[1].end.mean = 1
# expect tracked[2].end.mean = 1
# run: play game --set mood=Mood.Calm --set tea=Black
# expect line: 0 black 0 True
# run: check game --set share=true
# expect exit: 2
# expect stderr: $share is a number, but this is a boolean
