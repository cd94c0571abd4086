LIST a = a1, a2
LIST b = b1, b2
VAR bag = ()
VAR coins = 7
VAR got = 0
~ bag += b1
~ bag += a1
{LIST_MIN(bag) == b1:
~ got = coins
}
Got {got}.
-> END
