VAR gold = 0
-> DONE

== work
Work. # later: beg # later: feast # later: gloat
~ gold = 5
-> DONE

== beg
Beg.
-> DONE

== feast
Feast.
~ gold = 0
-> DONE

== gloat
Gloat.
-> DONE

== function rich()
~ return gold > 0
