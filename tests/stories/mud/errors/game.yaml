mud:
  stirct: yes # expect error: strict
