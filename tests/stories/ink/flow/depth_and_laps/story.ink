VAR depth = 1
VAR laps = 0
~ temp n = down(depth)
+ [On]
- (again)
{laps > 0:
  ~ laps--
  -> again
}
-> END
=== function down(n)
{n > 1:
  ~ return 1 + down(n - 1)
}
~ return 1
