VAR gold = 0
VAR where = "cave.mouth"
-> road ->
Never read.
-> END
=== road
* [Town]
  To town. # goto: town # gold: 2
* [Cave]
  To the cave. # goto: {where}
* [Nowhere]
  Lost. # goto: atlantis
* [Stay # gold: 100]
  -> END
- ->->
=== town
Town.
-> END
=== cave
= mouth
Cave.
-> END
