VAR coins = 7
VAR share = 0.5
~ share = (coins + RANDOM(0, 1) * 2) / 2.0
Your share is {share}.
-> END
