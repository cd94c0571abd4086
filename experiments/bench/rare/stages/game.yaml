# One variable holds the stage of a quest. Each turn has one draw in thirty and one answer in three.
# odds: at_least(8, 30, 1/30 * 1/3)
calendar: {turns: 30}
