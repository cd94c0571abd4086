jam:
  links:
    duel: {won: 3, never: 0, fled: 1, lost: 2}
    lost: [fled, healed]
    healed: won
# expect outcomes[won].games / games ~ 2/3
# expect scenes[lost].p_seen ~ 1/3
# expect scenes[healed].p_seen ~ 1/6
# expect scenes[never].games_seen = 0
