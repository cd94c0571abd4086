dendry:
  javascript:
    - page.js
    - window.bonus = 7;
