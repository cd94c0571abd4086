name: Hall
# expect outcomes[road].games / games ~ 1/2
# run: run game -n 100
# expect no text: No game reached
