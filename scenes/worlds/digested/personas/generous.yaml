# Gives, shelters and feasts while there is anything to give, and cares what the neighbours think.
rules:
  - when: .struggling
    use: advice
  - scene: [news_ClanRing, news_ClanCourse]
    when: d3 > 1
    use: advice
  - ban: [raid, steal, seize, demand, refuse]
  - pick: [give, gift, gifts, share, shelter, welcome, help, feast, feasting, forgive]
fallback:
  greedy: .mood + 2 * Sum(KnownClans, it.attitude)
mistakes: 3%
