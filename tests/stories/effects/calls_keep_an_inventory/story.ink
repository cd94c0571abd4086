EXTERNAL give(item, count)
EXTERNAL has_item(item)
EXTERNAL pay(amount)
VAR gold = 10
VAR spent = 0
* [Key] {give("key", 1)}
* [Rope]
  ~ give("rope", RANDOM(1, 2) * 2)
- ~ spent = gold + pay(3) + gold
{has_item("key"): -> vault}
-> street
=== vault
Open.
-> END
=== street
Shut.
-> END
=== function pay(amount)
~ gold -= 100
~ return 0
