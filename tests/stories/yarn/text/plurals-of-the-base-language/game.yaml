start: Start
# expect line: 3 koty
# expect line: 5 kotów
# expect line: 22 koty
