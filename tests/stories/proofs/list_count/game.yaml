# The warning is in the author's terms, and names the item that is missing.
name: Camp
# run: check game --json
# expect warnings[line=10].hint has needs LIST_COUNT(Bag) to be at least kit, but it can only be 0 to 2, and kit is 3
# expect warnings[line=10].hint has nothing ever adds (tinder) to Bag
