jam:
  link: {} # expect error: unknown key
  links:
    duel: wonn # expect error: did you mean "won"
    won: {duel: half} # expect error: a weight must be a whole number
