name: Hall
# expect outcomes[left].games / games ~ 3/4
# expect outcomes[right].games / games ~ 1/4
# expect scenes[wrong].runs = 0
