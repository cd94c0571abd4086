# Ashvale: two generations of a clan that farms under a volcano. README.md is the writers' guide.
name: Ashvale
extends: clan

calendar:
  seasons: [Seep, Glare, Sheaf, Soot, Gale]

deck:
  cooldown_years: 5           # any longer, and a season has too few scenes left to draw from

tags:
  everyday: everyday_weight

hooks:
  start: [code_ClanStart, code_ValleyStart]
  year: [code_ClanYear, code_ValleyYear, code_ClanLeaders, news_ClanRing, news_ClanCourse]

# What an Ashvaler wants.
balance:
  horizon: 5
  goals:
    - .people
    - .cattle
    - .goods
    - .mood
    - NOT (Ending("Starved") OR Ending("Broken") OR Ending("Buried"))
    - Ending("The High Seat") OR Ending("Grandfather Comes Home")

params:
  sowing_season: "'Seep"
  raiding_season: "'Glare"
  harvest_season: "'Sheaf"
  winter_season: "'Soot"
  crop_yield: 0.73            # leaner than the world's, so that a careless clan can starve
  broken_mood: -37            # and quicker to lose heart
  everyday_weight: 0.3        # weight of @everyday scenes, which give way to those that come once
  uneasy_heat: 30             # the mountain gives warnings from this heat
  waking_heat: 60             # and can erupt from this
  swan_odds: 0.02             # share of games in which the fire swans fly
  high_seat_year: 44          # the High Seat crowns a long game, and must not cut one short
  high_seat_friends: 6        # friendly clans needed before the High Seat is offered

  # The year's course. Each is priced so that a clan can live by it; README.md has the figures.
  busy_harvest: 0.91
  herding_calves: 1.75
  clearing_fields: 10
  clearing_harvest: 1.03
  clearing_mood: -1
  trade_share: 0.015          # share of the herd that is driven to market
  trade_price: 2.2
  trade_grain: 40             # food that comes back in the carts
  raid_booty: 20
  raid_strays: 1              # raiders who find that they like the life, and do not come home
  raid_distrust: 0.3          # attitude that a raid costs with every neighbour
  feast_share: 0.01           # share of the herd that is eaten at a feast
  feast_mood: 4
  feast_gifts: 30             # food that the guests bring
  peace_goods: 10
  peace_goodwill: 3.5
  peace_grazing: 8            # cattle gained from the boundary pastures, which are safe in such a year

variables:
  .name: '"Ashvale"'
  .plural: '"Ashvalers"'
  mountainHeat: d20

track: [.people, .cattle, .food, .goods, .mood, mountainHeat]

kinds:
  person:
    traits:
      god: [Anvey, Ummel, Sedda, Karrow, Pell, Orrun, Ysmer, Dob]

lists:
  ClanNames: [Slater, Tarnling, Corbie, Reedcutter, Highfold, Drover, Saltpanner, Gannet]
  WomensNames: [Abbery, Brisk, Cullen, Dimmity, Ebba, Fallow, Gorse, Hessa, Issel, Junnet, Kessary,
                Lovage, Merrow, Nettle, Oda, Pellam, Quill, Rue, Sorrel, Tansy, Ursel, Wren]
  MensNames: [Addle, Barm, Clinker, Dunnock, Emmet, Flint, Garth, Hob, Ingle, Jarvel, Kemp, Lath,
              Marl, Noll, Orrick, Peat, Rook, Sedge, Tarry, Umber, Vetch, Wick]
  TreasureNames: [the Black Glass Comb, the Kettle That Hums, the First Ladle, the Pumice Crown,
                  the Drowned Bell, the Jackdaw Ring, the Warm Stone, the Left-Hand Glove]

functions:
  # A share of the herd, in whole beasts.
  HerdShare(share): Round(Max(.cattle, 0) * share)
  # Scenes never take the stores below nothing: that would be eaten twice in winter.
  LoseFood(lost):
    do: |
      .food = Max(.food - lost, 0)
