EXTERNAL travel(place)
VAR fare = 0
Aboard. # fare: 2
* [Sail]
  ~ sail("port")
  Never read.
* [Swim]
- -> END
=== function sail(to)
Sailing.
~ travel(to)
=== port
Ashore.
{fare == 2: -> inn}
-> END
=== inn
Warm.
-> END
