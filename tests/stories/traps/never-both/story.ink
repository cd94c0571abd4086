VAR wolf = 0
VAR goat = 5
-> bank
=== bank
-> weather ->
<- idle
+ {goat > 0} [Trade a goat]
  ~ shift(goat, wolf)
+ {wolf > 0} [Trade a wolf]
  ~ shift(wolf, goat)
+ {wolf >= 3 and goat >= 3} [Cross] -> END
- -> bank
=== weather
{Cold.|Colder.}
->->
=== idle
+ [Idle] -> bank
=== function shift(ref from, ref to)
~ from--
~ to++
