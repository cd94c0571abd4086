name: Marks
# expect line: [pose: Ada 1]
# expect line: [music: 0]
# expect line: Ada: Is #1 in, or >>2?
# expect line: [sound: 2]
# expect line: Ada: 42
# expect line: [pose: Old Bo 3]
# expect line: [effect: 4]
# expect line: Old Bo: Note: this stays.
# expect line: [pose: Ada 1]
# expect line: [pose: Bo 0]
# expect line: Bo: Both of us.
# expect line: [delay: 1.5]
# expect line: Narrator: They left.
