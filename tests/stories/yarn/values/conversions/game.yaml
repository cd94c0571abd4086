start: Start
# expect line: 1. 1234.5! True 1234.5
# expect line: 2. 1025.5 1 True True False
# expect line: 3. 1234.50 1,234.5 25 % 1.23E+003
# expect line: 4. 02.5 1,235 1.23E+03 (  ab) {True}
# expect line: 5. False True False
