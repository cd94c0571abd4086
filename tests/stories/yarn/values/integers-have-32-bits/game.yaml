start: Start
track: [is_even]
# Only the last of the nine ways is no fault. 2147483520 is the largest number below 2^31.
# expect outcomes[kind=ending].games / games ~ 1/9
# expect passages[text="Fine."].p_seen ~ 1/9
# expect tracked[is_even].end.mean = 1
# run: play game
# input: 9
# expect line: 520 -648 7
