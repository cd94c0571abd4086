start: Start
# Six of the seven ways are faults, even where the left side has settled the answer.
# expect outcomes[kind=ending].games / games ~ 1/7
