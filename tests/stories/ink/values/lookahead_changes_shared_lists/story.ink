LIST Fruit = apple, pear
LIST Tools = awl, saw, axe
VAR basket = apple
VAR shed = saw
VAR after_line = 0
VAR after_glue = 0
VAR before_menu = 0
~ restock()
* [Begin.]
- A line.
~ count_and_share(after_line)
Another: {after_line}.
* [Glue.]
- ~ restock()
A line.
~ count_and_share(after_glue)
<> Glued: {after_glue}.
* [Menu.]
- ~ restock()
A line.
~ count_and_share(before_menu)
* [Stop.]
- Menu: {before_menu}.
-> END

=== function restock()
~ basket = apple
~ basket -= apple
~ shed = saw

=== function count_and_share(ref count)
~ count = LIST_COUNT(LIST_ALL(basket))
~ shed = basket
