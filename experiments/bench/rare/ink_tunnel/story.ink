VAR luck = 0
-> roll ->
-> roll ->
-> roll ->
-> roll ->
-> roll ->
-> roll ->
-> roll ->
-> roll ->
{luck == 8: -> prize}
-> END

=== roll ===
{RANDOM(1, 20) == 20:
  ~ raise(luck)
}
->->

=== function raise(ref x) ===
~ x = x + 1

=== prize ===
At last.
-> END
