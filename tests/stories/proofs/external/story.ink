EXTERNAL tide()
VAR depth = 0
VAR coins = 0
~ depth = tide()
~ temp rope = wet()
~ coins = RANDOM(1, 3)
+ {depth > 2} [Sail] -> sea
+ {rope} [Wring the rope] -> deck
+ {coins > 3} [Buy a boat] -> yard
+ [Stay] -> END
=== sea
Open water. -> END
=== deck
Drips. -> END
=== yard
Sold. -> END
=== function wet()
~ return tide() == 5
=== function tide()
~ return 1
