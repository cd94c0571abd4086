start: Start
# expect warning in story.yarn:3: nothing shows the type of $name, so it is taken for a string
# expect line: Hello, () and False.
# run: check game --strict
# expect exit: 2
# expect stderr: nothing shows the type of $name
