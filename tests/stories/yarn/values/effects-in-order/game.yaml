start: Start
host:
  on:
    spend(): {do: gold -= 3, gives: 3}
# expect line: 13 leaves 7.
# expect line: False leaves 4.
