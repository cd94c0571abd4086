~ temp n = 1
{true:
  + [First]
    Had {n}.
    {n == 1: -> kept}
    -> END
}
~ n = 2
+ [Second]
  {n == 2: -> kept}
  -> END
=== kept
-> END
