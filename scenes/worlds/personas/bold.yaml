# Fights and raids whenever the clan can bear it, and heeds the ring only when it cannot.
rules:
  - when: .struggling
    use: advice
  - scene: news_ClanCourse
    when: d3 = 1
    pick: raid
  - scene: news_ClanCourse
    use: advice
  - ban: [hide, flee, submit, tribute, beg, do nothing]
  - pick: [attack, raid, ambush, fight, spears, seize, challenge, defy, drive them, hunt]
fallback: random
mistakes: 3%
