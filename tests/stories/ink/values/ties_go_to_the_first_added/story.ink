LIST Fruit = apple, pear
LIST Tools = awl, saw
VAR bag = ()
~ put(bag, saw)
~ put(bag, awl)
~ put(bag, pear)
~ put(bag, apple)
{LIST_MIN(bag)} {LIST_MAX(bag)}
~ bag -= awl
~ bag += awl
{LIST_MIN(bag)} {LIST_MAX(LIST_RANGE(bag, 1, 2))} {bag == (apple, pear, awl, saw)}
{LIST_MAX(bag) == saw: -> sawn}
-> END

=== sawn
Sawn.
-> END

=== function put(ref into, thing)
~ into += thing
