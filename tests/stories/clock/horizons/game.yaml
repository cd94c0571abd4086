# Spending pays 1 at once. Investing pays 5 as the second week ends, which is five choices later.
clock: week
track: [coins]
# flags: --chooser greedy:coins,depth=2
# expect responses[Invest].chosen = games
# run: run game --chooser greedy:coins,depth=1 -o near.h5 --json
# expect responses[Spend].chosen = games
# run: balance game --goal coins --horizon 1
# expect text: 1 week after each decision
# expect text: at the horizon ahead of "Spend" (story.ink:4) by 4 in coins
# run: balance game --goal coins --horizon 0
# expect text: at the horizon behind "Spend" (story.ink:4) by 1 in coins
