# The road comes again with odds 1/2 each time, so twice in a mean game.
host: {next: next_knot}
# expect scenes[gate].runs = games
# expect scenes[road].runs / games ~ 2 +- 0.06
# expect outcomes[no next scene].games = games
# run: run game --start road -n 50 --json
# expect scenes[gate].runs = 0
# expect scenes[road].p_seen = 1
