# Each room has a way out that no game finds in time, so none is a trap.
# flags: --max-choices 200
# expect no outcomes[name=trapped]
# expect no outcomes[kind=ending]
# expect choices_per_game = 200
name: Four rooms
