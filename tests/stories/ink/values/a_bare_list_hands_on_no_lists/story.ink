LIST Fruit = apple, pear
LIST Tools = awl, saw, axe
VAR bag = ()
VAR seen = 0
~ bag = Fruit()
First: {LIST_ALL(bag)}.
~ bag -= apple
Still: {LIST_ALL(bag)}.
~ bag = Tools()
Then: {LIST_ALL(bag)}.
~ bag = ()
~ seen = LIST_COUNT(LIST_ALL(bag))
Last: {seen}.
-> END
