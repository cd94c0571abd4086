// Cross the sands to the island before the tide comes in.
LIST Kit = rope, lantern
VAR coins = 3
VAR hours = 4

-> village

=== village ===
The sands are bare, and will be for {hours} hours.
* [Buy a rope.]
  ~ buy(rope, 1)
  -> village
* [Buy a lantern.]
  ~ buy(lantern, 2)
  -> village
+ [Set out.] -> sands

=== sands ===
{~Gulls lift ahead of you.|The wind smells of weed.}
{RANDOM(1, 4) == 1: -> fog ->}
A channel cuts across the way.
* [Wade.]
  {Kit !? rope and RANDOM(1, 3) == 1: -> swept_away}
  ~ hours -= 1
* [Go round.]
  ~ hours -= 2
- {hours > 0: -> island | -> refuge}

=== fog ===
Fog rolls in<>
{Kit ? lantern:
  , but your lantern finds the marker poles.
- else:
  , and you lose an hour.
  ~ hours -= 1
}
->->

=== island ===
You climb the slipway with {coins} coins.
-> END

=== refuge ===
The tide wins, and you spend the night in the refuge hut.
-> END

=== swept_away ===
The current takes your feet. A fisherman lands you where you began.
-> END

=== function buy(item, price) ===
~ Kit += item
~ coins -= price
~ hours -= 1
