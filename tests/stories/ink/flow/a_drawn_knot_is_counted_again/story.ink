VAR count = 0
-> END
=== well
+ ->
  ~ count = well
  -> DONE
