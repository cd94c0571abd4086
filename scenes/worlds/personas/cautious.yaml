# Starts no fights, listens to the ring, and in hard times thinks only of getting through them.
rules:
  - scene: news_ClanCourse
    ban: raid
  - scene: [news_ClanRing, news_ClanCourse]
    use: advice
  - when: .struggling
    use: &safety
      greedy: 3 * .people + .cattle + .food + .goods + 10 * .mood
      depth: 0
  - tag: hurt
    use: *safety
  - ban: [attack, raid, ambush, fight, seize, steal, insult, challenge]
fallback: advice
mistakes: 3%
