calendar: {turns: 3}
scenes: {Day: {weight: 1}}
# expect line: Day after 0 and 0.
# expect line: Day after 1 and 1.
# expect line: Day after 2 and 2.
# expect no text: Never.
