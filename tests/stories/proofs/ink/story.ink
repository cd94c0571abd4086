VAR gold = 0
VAR has_key = false
VAR mood = "calm"
~ gold = RANDOM(1, 10)
* {gold > 5 and gold < 3} [Bribe] -> END
* {has_key} [Unlock] -> END
* [Sulk]
  ~ mood = "sad"
* {gold == 10} [Boast]
* [Wait]
- {mood == "angry": You shout.}
-> END
=== attic
Dust.
-> END
