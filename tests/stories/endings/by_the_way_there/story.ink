-> quay
=== quay
* [Sail] -> storm
* [Walk] -> pass
* [Ride] -> pass
* [Stay] -> home
=== storm
Waves. -> score -> epilogue
=== pass
Snow. -> epilogue
=== score
Points.
->->
=== epilogue
Years go by. -> roll
= roll
Made by us. -> END
=== home
Tea. -> END
