# Both halls are traps, of 25 and 26 responses. A low cap lets the search show only the first,
# whether or not random play is tried before it.
# flags: --max-choices 50
# expect outcomes[name=trapped].games / games ~ 1/2
# expect outcomes[name=trapped].scene = "small"
# run: run game -n 100 --max-choices 2000 --json
# expect outcomes[scene=small].name = "trapped"
# expect outcomes[scene=large].name = "trapped"
name: Two halls
