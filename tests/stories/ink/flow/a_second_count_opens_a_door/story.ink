VAR gold = 0
-> gate
=== gate
* [Knock] -> cell
* [Leave] -> END
=== cell
<- rat
+ [Wait]
  {rat == 1: -> free}
  -> END
+ {rat == 1} [Dig] -> vault
=== rat
+ ->
  -> END
=== free
-> END
=== vault
+ ->
  {vault == 2: -> hoard}
  -> END
=== hoard
~ gold = 5
-> END
