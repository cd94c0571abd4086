# The manifest only stands in for the engine's functions and commands.
functions: {has_key(): false}
host: {on: {pay: gold = 2}}
# run: why game story.yarn:5 --json -n 50
# expect verdict = "blocked"
# run: why game story.yarn:9 --json -n 50
# expect verdict = "blocked"
