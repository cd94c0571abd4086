-> yard
=== yard
-> duel("Al", 1, false)
=== duel(foe, odds, armed)
{foe} draws at {odds}, {armed}.
* (bow) [Bow]
* {yard == 2} [Boast]
* [Run]
- -> END
