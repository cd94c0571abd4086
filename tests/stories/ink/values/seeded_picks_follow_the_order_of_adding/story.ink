LIST Cards = ace = 3, king = 2, queen = 1
VAR hand = ()
~ hand += ace
~ hand += queen
~ hand += king
{pick((queen, king, ace))} {pick((ace, king, queen))} {pick(hand)} {pick(LIST_ALL(hand))}
{pick(hand) == ace: -> crowned}
-> END

=== crowned
Crowned.
-> END

=== function pick(from)
~ SEED_RANDOM(7)
~ return LIST_RANDOM(from)
