VAR met = false
VAR gold = 0
Never played.
-> END
=== market
~ gold++
-> DONE
=== stranger
~ met = true
->->
=== duel
-> END
