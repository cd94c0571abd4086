host:
  on:
    ask: |
      ChooseYesNo("Sure?") # expect error: cannot be used in an effect
      Go(nowhere) # expect error: no script named "nowhere"
