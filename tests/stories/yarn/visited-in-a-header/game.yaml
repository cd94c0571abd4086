start: Start
# expect warning in story.yarn:22: visits to "Well" are not counted
# expect text: True.
# expect line: About the mill.
# expect text: False.
# expect line: Counts 2 1.
# expect no text: About the well.
# expect warning in story.yarn:20: "Gossip.well" can never be reached
