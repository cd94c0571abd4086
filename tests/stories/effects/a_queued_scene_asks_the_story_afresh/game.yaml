calendar: {turns: 1}
scenes:
  work: {}
  feast: {when: rich(), in_deck: false}
  beg: {when: not rich(), in_deck: false}
  gloat: {when: rich(), in_deck: false}
host:
  on:
    "#later: place": Queue(place)
# Work pays after it has queued all three, and the feast spends the pay.
# expect scenes[beg].p_seen = 0
# expect scenes[feast].p_seen = 1
# expect scenes[gloat].p_seen = 0
# expect text: Work.
# expect text: Feast.
