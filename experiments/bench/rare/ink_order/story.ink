VAR step = 0
-> hub

=== hub ===
* [Bell 1]
  {step == 0 && TURNS() == 1:
    ~ step++
  }
* [Bell 2]
  {step == 1 && TURNS() == 2:
    ~ step++
  }
* [Bell 3]
  {step == 2 && TURNS() == 3:
    ~ step++
  }
* [Bell 4]
  {step == 3 && TURNS() == 4:
    ~ step++
  }
* [Bell 5]
  {step == 4 && TURNS() == 5:
    ~ step++
  }
* [Bell 6]
  {step == 5 && TURNS() == 6:
    ~ step++
  }
* [Bell 7]
  {step == 6 && TURNS() == 7:
    ~ step++
  }
* [Bell 8]
  {step == 7 && TURNS() == 8:
    ~ step++
  }
* [Bell 9]
  {step == 8 && TURNS() == 9:
    ~ step++
  }
* [Bell 10]
  {step == 9 && TURNS() == 10:
    ~ step++
  }
* [Bell 11]
  {step == 10 && TURNS() == 11:
    ~ step++
  }
* -> judge
- -> hub

=== judge ===
{step == 11: -> prize}
-> END

=== prize ===
At last.
-> END
