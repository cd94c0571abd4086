VAR clock = 0
+ [Wait]
- ~ clock += 2
-> END
