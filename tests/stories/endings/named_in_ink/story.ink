VAR gold = 0
-> quay
=== quay
* [Sail] -> wreck
* [Walk] -> crowned
* [Stay] -> credits
* {gold > 0} [Pay] -> rich
=== wreck
* [Sink] -> credits
* [Swim] -> crowned
=== crowned
A crown. -> credits
=== rich
Gold. -> credits
=== credits
Made by us. -> END
