VAR n = 0
VAR nothing = ""
VAR word = "Two."
* [silent] -> silent
* [one_line] -> one_line
* [two_lines] -> two_lines
* [glued] -> glued
* [tagged] -> tagged
* [empty_value] -> empty_value
* [full_value] -> full_value
* [blank_line] -> blank_line
* [trimmed] -> trimmed
* [asked] -> asked
* [open_line] -> open_line
* [threads_done] -> threads_done
=== silent
Before.
<- on
-> DONE
= on
* ->
  ~ n++
=== one_line
Before.
<- on
-> DONE
= on
* ->
  One.
=== two_lines
Before.
<- on
-> DONE
= on
* ->
  One.
  Two.
=== glued
Before.
<- on
-> DONE
= on
* ->
  One.
  <> Two.
=== tagged
Before.
<- on
-> DONE
= on
* ->
  One.
  # loud
=== empty_value
Before.
<- on
-> DONE
= on
* ->
  One.
  {nothing}
=== full_value
Before.
<- on
-> DONE
= on
* ->
  One.
  {word}
=== blank_line
Before.
<- on
-> DONE
= on
* ->
  {nothing}
  One.
=== trimmed
Before.
<- on
-> DONE
= on
* ->
  {say()} Two.
=== asked
Before.
<- on
-> DONE
= on
* ->
  * * [Go on]
  ~ n++
=== open_line
Before. -> stop
= stop
<- on
-> DONE
= on
* ->
  One.
=== threads_done
<- on
= on
{n == 0:
  * -> out
}
-> DONE
= out
One.
=== function say
One.
