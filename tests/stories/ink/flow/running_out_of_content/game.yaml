# The fault is in the cellar, though the stairs were entered later.
name: Cellar
# expect outcomes[name="ran out of content"].games / games ~ 1/3
# expect outcomes[name="ran out of content"].kind = "fault"
# expect outcomes[name="ran out of content"].scene = "cellar"
# expect outcomes[name="a tunnel returns, but none was entered"].games / games ~ 1/3
