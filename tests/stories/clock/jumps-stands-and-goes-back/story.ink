VAR day = -1
VAR coins = 0
+ [Begin]
- ~ day = 1
~ coins = 10
+ [Stand still]
- ~ coins = 11
+ [Jump]
- ~ day = 4
~ coins = 20
+ [Go back]
- ~ day = 2
~ coins = 30
+ [Stay] -> stayed
+ [Go on]
- ~ day = 5
~ coins = 40
+ [Finish]
- ~ coins = 50
-> late
=== stayed
-> END
=== late
-> END
