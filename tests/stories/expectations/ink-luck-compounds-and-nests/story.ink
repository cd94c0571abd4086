VAR gold = 1
VAR silver = 0
VAR wages = 0
VAR income = 0
VAR lucky = false
VAR day = 0
Hello.
~ income = RANDOM(1, 6)
{RANDOM(1, 1000000000) == 1:
  ~ lucky = true
  ~ income = 100000
  ~ rows(9)
}
- (morning)
A day.
{lucky:
  ~ double(gold)
}
~ wages += income
~ day++
{day < 20: -> morning}
-> END

=== function double(ref amount)
~ amount = amount * 2

=== function rows(left)
~ columns(9)
{left > 0:
  ~ rows(left - 1)
}

=== function columns(left)
~ silver += 100
{left > 0:
  ~ columns(left - 1)
}
