LIST Fruit = apple, pear
LIST Tools = awl, saw, axe
VAR total = 0
-> sort(apple)

=== sort(first)
~ temp heap = first
Heap: {LIST_ALL(heap)}.
~ total += LIST_COUNT(LIST_ALL(heap))
{total == 2: -> sort(Tools())}
Fresh: {fresh(apple)}, then {fresh(Tools())}.
-> END

=== function fresh(given)
~ temp own = given
~ return LIST_COUNT(LIST_ALL(own))
