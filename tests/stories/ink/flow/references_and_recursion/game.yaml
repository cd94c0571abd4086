# References reach the right frame's temporary, even one whose name a deeper frame has too.
name: Sums
# expect outcomes[right].games = games
# expect no scenes[fib]
# run: play game
# input: 1
# expect line: Mine 15, fib 144, nested 6.
