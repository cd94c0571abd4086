start: Start
# expect line: 1. True True 16777216
# expect line: 2. 0.33333334 100000000 1E+09 0.0001 1E-05
# expect line: 3. Infinity -Infinity NaN
# expect line: 4. 0 2 -1 0 1
# expect line: 5. 2 4 0 0.12
# expect line: 6. -1 0 -1 -0.5
# expect line: 7. 2 1 0 -1 0.5 2
# expect line: 8. False True True
