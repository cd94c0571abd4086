# The three kinds of proof, in ink. Boasting is rare but possible.
name: Hall
# expect warning in story.ink:13: nothing diverts to it
# run: check game --json
# expect warnings.length = 4
# expect warnings[line=5].message has this condition contradicts itself
# expect warnings[line=5].hint = null
# expect warnings[line=6].message has may in the real game: this rests on the variable has_key
# expect warnings[line=6].hint has needs has_key to be true, but nothing ever changes it from false
# expect warnings[line=11].hint has but it can only be "calm" or "sad"
# expect warnings[line=11].message has the passage "You shout." never comes up here, but may in the real game: this rests on the variable mood
# expect warnings[line=13].message has nothing diverts to it
# run: why game attic
# expect text: Nothing leads to "attic"
# expect no text: not in the deck
# run: why game story.ink:6 --json
# expect verdict = "blocked"
