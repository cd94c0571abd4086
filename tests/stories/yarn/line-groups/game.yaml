# A line that becomes eligible late repeats until its count has caught up, and then wins the tie.
start: Start
# expect line: Old news 2.
# expect line: Fresh news 3.
# expect line: Fresh news 4.
# expect line: Fresh news 5.
# expect passages[text="Rain."].games_seen / games ~ 1/3
# expect passages[text="Hail."].games_seen / games ~ 1/3
# expect passages[text="Heads."].games_seen = 0
# run: why game story.yarn:10 -n 100
# expect text: It was eligible, but lost
# expect text: "Rain." (line 13) on complexity (0 against 1)
