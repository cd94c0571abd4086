# Only the engine could start Aside, and the manifest only stands in for when it starts Late.
calendar: {turns: 2}
scenes:
  Start: {weight: 1}
  Late: {when: turn > 5}
# expect warning in story.yarn:13: can never be reached
# expect warning in story.yarn:16: can never be reached
# expect warning in story.yarn:20: the deck cannot lead to 2 nodes
# run: why game story.yarn:7 --json -n 50
# expect verdict = "blocked"
# run: why game story.yarn:9 --json -n 50
# expect verdict = "impossible"
# run: why game Cut --json -n 50
# expect verdict = "impossible"
# run: why game Aside --json -n 50
# expect verdict = "blocked"
# run: why game Further --json -n 50
# expect verdict = "blocked"
# run: why game story.yarn:22 --json -n 50
# expect verdict = "blocked"
# run: why game Late --json -n 50
# expect verdict = "blocked"
