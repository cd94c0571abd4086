# Puts the gods first, and otherwise does as the ring says.
rules:
  - scene: news_ClanRing
    when: NOT .struggling
    pick: gods
  - ban: [defile, desecrate, mock]
  - pick: [sacrifice, offering, offerings, pray, god, gods, goddess, shrine, rite, rites, ritual,
           omen, omens, divination, blessing, ancestors, spirits]
fallback: advice
mistakes: 3%
