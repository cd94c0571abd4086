# The ace is left out of the hand with odds 2/4 * 1/3, and is otherwise picked half the time.
calendar: {turns: 1}
scenes:
  "*": {}
  ace: {weight: 2}
  joker: {when: turn > 0, repeats: false}
host: {hand: 2}
# expect responses[ace].offered / games ~ 5/6
# expect scenes[ace].p_seen ~ 5/12
# expect scenes[two].p_seen ~ 7/24
# expect scenes[joker].runs = 0
# run: run game -n 10000 --set host.hand=all --turns 3 --json
# expect responses[two].offered = 30000
# expect scenes[joker].runs / games ~ 7/16
