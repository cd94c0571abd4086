LIST Fruit = apple, pear
LIST Tools = awl, saw, axe
VAR shed = saw
VAR fetch = -> fruit
VAR seen = 0
~ shed = fetch()
~ seen = LIST_COUNT(LIST_ALL(Fruit))
Fruit: {LIST_ALL(Fruit)}.
-> END

=== function fruit()
~ return Fruit
