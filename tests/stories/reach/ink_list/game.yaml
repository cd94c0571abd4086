# Seven clues, each behind one choice in eight: (1/8)^7 = 4.77e-7.
# run: reach game prize --json --seconds 600
# expect p > 0.00000035
# expect p < 0.00000065
# expect choices.length = 7
# run: replay game.way
# expect text: At last.
