# Half take the boat, and half of those burn the oars. No count, sequence or roll leads out.
# flags: --max-choices 100
# expect outcomes[name=trapped].games / games ~ 1/4
# expect outcomes[kind=limit].length = 1
# run: replay results.h5 --scene reef --json
# expect outcome.name = "trapped"
# expect trap.after_choices = 2
# expect trap.scenes.length = 2
# expect trap.responses.length = 3
# expect trap.last_choice.number = 2
# expect trap.last_choice.taken.label = "Burn the oars"
# expect trap.last_choice.instead.label = "Keep the oars"
# run: replay results.h5 --scene reef
# expect text: From here there is no way out.
# expect text: Its repeats are left out.
# expect text: Limit: trapped
# run: show results.h5
# expect text: The player is trapped between
# expect text: was choice 2, "Burn the oars"
name: Adrift
