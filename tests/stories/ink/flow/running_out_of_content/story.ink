-> cellar
=== cellar
-> stairs ->
* [Wait]
  Nothing happens.
* [Climb] -> END
* [Return] ->->
=== stairs
Down.
->->
