# Ashvale: two generations of a clan that farms under a volcano. README.md is the writers' guide.
name: Ashvale
extends: clan

calendar:
  seasons: [Seep, Glare, Sheaf, Soot, Gale]

deck:
  cooldown_years: 10          # a scene that repeats should not wear thin

hooks:
  start: [code_ClanStart, code_ValleyStart]
  year: [code_ClanYear, code_ValleyYear, code_ClanLeaders, news_ClanRing, news_ClanCourse]

# What an Ashvaler wants, and the difference in each that is too small to matter.
balance:
  horizon: 5
  goals:
    .people: 25
    .cattle: 40
    .goods: 20
    .mood: 5
    NOT (Ending("Starved") OR Ending("Broken") OR Ending("Buried")): 0.05
    Ending("The High Seat") OR Ending("Grandfather Comes Home"): 0.05

params:
  sowing_season: "'Seep"
  raiding_season: "'Glare"
  harvest_season: "'Sheaf"
  winter_season: "'Soot"
  crop_yield: 0.735           # leaner than the world's, so that a careless clan can starve
  broken_mood: -34            # and quicker to lose heart
  feast_cattle: 25            # a small valley: its feasts, droves and gifts are smaller than the world's
  feast_mood: 8
  trade_cattle: 30
  peace_goods: 20
  uneasy_heat: 30             # the mountain gives warnings from this heat
  waking_heat: 60             # and can erupt from this
  swan_odds: 0.02             # share of games in which the fire swans fly
  high_seat_year: 44          # the High Seat crowns a long game, and must not cut one short
  high_seat_friends: 6        # friendly clans needed before the High Seat is offered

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
