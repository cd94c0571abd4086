# The engine has control at the line of text, and not before. It can also go to the attic.
name: Hall
# expect warning in story.ink:9: nothing diverts to it
# run: why game story.ink:2 --json -n 50
# expect verdict = "impossible"
# run: why game story.ink:3 --json -n 50
# expect verdict = "impossible"
# run: why game story.ink:5 --json -n 50
# expect verdict = "impossible"
# run: why game story.ink:7 --json -n 50
# expect verdict = "blocked"
# run: why game story.ink:10 --json -n 50
# expect verdict = "blocked"
