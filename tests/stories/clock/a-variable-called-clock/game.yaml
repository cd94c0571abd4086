# The story's own name wins over the manifest's key.
track: [clock]
# flags: --set clock=5
# expect point_unit = "choice"
# expect tracked[clock].end.mean = 7
# run: run game --set clock.value=clock -o timed.h5 --json
# expect point_unit = "tick"
# expect tracked[clock].mean = [0, 2, 2]
