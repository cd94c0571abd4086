# Only the spark can come first. Then the blaze weighs 3, and the smoke, which has no function, 1.
calendar: {turns: 2}
scenes:
  "card_*": {when: _NAME(), weight: weight_NAME()}
  card_smoke: {when: heat(1) > 1}
  card_spare: {in_deck: false}
# expect scenes[card_spark].runs = games
# expect scenes[card_blaze].p_seen ~ 3/4
# expect scenes[card_smoke].p_seen ~ 1/4
# expect scenes[card_spare].runs = 0
# expect scenes[card_blaze.embers].runs = scenes[card_blaze].runs
# expect no text: Unread
