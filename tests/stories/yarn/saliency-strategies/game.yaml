# The members score 0, 1 and 1, and each adds its digit. The fourth is never eligible.
track: [order]
# By default the two that score 1 come first, in either order: 231 or 321.
# expect tracked[order].end.mean ~ 276 +- 2
# expect scenes[Talk.plain].games_seen = games
# expect scenes[Talk#4].games_seen = 0
# run: run game -n 5 --set yarn.saliency=first --json
# expect tracked[order].end.mean = 111
# run: run game -n 5 --set yarn.saliency=best --json
# expect tracked[order].end.mean = 222
# run: run game -n 5 --set yarn.saliency=best_least_recently_viewed --json
# expect tracked[order].end.mean = 231
# run: why game Talk.plain -n 50 --set yarn.saliency=best
# expect text: It was eligible, but lost to Talk.early on complexity (0 against 1)
# run: why game Talk.late -n 50 --set yarn.saliency=best
# expect text: Talk.early on order
# run: why game Talk#4 -n 50
# expect text: order > 5000
