host:
  on:
    later(scene): Queue(scene)
    alarm: trigger second
# expect outcomes[second].games / games ~ 1/2
# expect outcomes[(opening)].games / games ~ 1/2
# expect tracked[order].mean[-1] ~ 62
# run: why game second
# expect text: second
