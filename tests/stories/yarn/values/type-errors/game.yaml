name: Type errors
# expect error in story.yarn:5: $fixed is a smart variable
# expect error in story.yarn:6: a string cannot be added to a number
# expect error in story.yarn:7: a condition must be a boolean, but this is a number
# expect error in story.yarn:8: dice takes 1 argument, but here it has 2
# expect error in story.yarn:9: $gold is declared twice
# expect error in story.yarn:10: $loop depends on itself
