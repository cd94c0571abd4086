# Both sides of LIMIT_CALL_DEPTH and LIMIT_LAPS.
name: Well
# flags: -n 2 --set depth=10000 --set laps=200000
# expect outcomes[kind=ending].games = 2
# run: run game -n 2 --set depth=10001 --json
# expect outcomes[kind=limit].name = "too many calls within one another"
# run: run game -n 2 --set laps=200001 --json
# expect outcomes[kind=limit].name = "a loop that never ends"
