LIST Tools = (knife), rope, lamp, map, key
LIST Rank = cadet, mate, captain
VAR bag = ()
VAR rank = cadet
~ temp wishes = ()
~ get(wishes, key)
* [Buy]
  ~ get(bag, rope)
  ~ get(bag, rope)
* [Rummage]
  ~ bag += LIST_RANDOM((lamp, map))
  ~ rank++
- ~ bag = ()
Done.
-> END

=== function get(ref into, thing)
~ into += thing
