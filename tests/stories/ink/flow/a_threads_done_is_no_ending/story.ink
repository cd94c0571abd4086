-> hall
=== hall
<- porch
* [Stay] -> END
=== porch
* [Leave] -> road
- -> DONE
=== road
<- birds
-> END
=== birds
Birds sing.
-> DONE
