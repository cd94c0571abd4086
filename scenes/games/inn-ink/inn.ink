# title: The Halfway Inn
// A week of storylets. No knot diverts to another: the game's engine deals them, as game.yaml says.

VAR coins = 3
VAR rumour = false
VAR storm = false // The engine's weather writes this.

EXTERNAL award(name)

=== card_carters
Three carters want supper.
+ [Serve the stew]
    They pay, and leave early.
    ~ coins += 2
+ [Stand them a round]
    They talk of a courier who travels only in foul weather.
    ~ coins -= 1
    ~ rumour = true
- -> DONE

=== function _card_leak()
~ return storm
=== card_leak
Rain comes through the roof.
+ {coins >= 2} [Pay the thatcher]
    ~ coins -= 2
+ [Put out a bucket]
- -> DONE

=== card_pedlar
# once
A pedlar leaves a tin of tea for her bed.
~ coins += 1
-> DONE

=== function _card_courier()
~ return storm and rumour
=== card_courier
# once
A soaked rider asks for a room with no window.
+ [Hide her]
    In the morning there is a purse on the pillow.
    ~ coins += 6
    ~ award("SAFE_HOUSE")
+ [Send her on]
- -> DONE

=== function _card_deeds()
~ return coins >= 10
=== card_deeds
The landlord would sell, for ten coins.
+ [Buy the inn]
    ~ coins -= 10
    ~ award("OWNER")
    -> END
+ [Keep your money] -> DONE
