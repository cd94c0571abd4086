# The key is dropped before the sharing in half the games.
# run: run game -n 100 -o again.h5
# expect text: sagasim reach game --fault
# run: reach game --fault story.ink:10 --json --seconds 600
# expect kind = "fault"
# expect p ~ 0.5 +- 0.04
# expect choices = ["Drop the key", "Share out"]
# run: replay game.way --json
# expect way.fault = "story.ink:10"
# expect way.arrives = true
# expect outcome.kind = "fault"
# run: reach game --fault story.ink:900
# expect exit: 2
# expect stderr: nothing is played at story.ink:900
# run: reach game --fault story.ink
# expect exit: 2
# expect stderr: FILE:LINE
name: Keys
