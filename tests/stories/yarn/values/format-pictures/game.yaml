start: Start
# expect line: 1. +5 (5) none
# expect line: 2. none 0.3 -5 (1,234.5)
# expect line: 3. 555-0123 1.2 M 1.23E+04 12e-3
# expect line: 4. 5% 500% 25‰ a;b 5
# expect line: 5. 2 4 0.12 3 4039254 1e-05
