LIST Fruit = apple, pear
LIST Tools = awl, saw, axe
VAR basket = apple
VAR shed = saw
VAR seen = 0
~ basket -= apple
* [Copy it.]
  ~ shed = basket + ()
* [Assign it.]
  ~ shed = basket
* [Clear both.]
  ~ clear(basket)
  ~ clear(shed)
-
* [Look.]
  ~ seen = LIST_COUNT(LIST_ALL(basket))
  Basket: {LIST_INVERT(basket)}.
  {seen == 3: -> tools}
  -> END

=== tools
It belongs to the tools.
-> END

=== function clear(ref list)
~ list = ()
