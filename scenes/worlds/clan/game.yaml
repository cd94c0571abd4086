# The clan world: a herding and farming clan, its leaders and its neighbours, over two generations.
# docs/reference/clan-world.md is its reference. Every number here is our own invention.
name: Clan

calendar:
  seasons: [Sea, Fire, Earth, Dark, Storm]
  years: 48..58

deck:
  draws_per_season: 1
  cooldown_years: 5

hooks:
  start: code_ClanStart
  season: code_ClanSeason
  year: [code_ClanYear, code_ClanLeaders, news_ClanRing, news_ClanCourse]

track: [.people, .cattle, .horses, .food, .goods, .mood]
generation: .chief

# What `balance` takes a clan to want.
balance:
  horizon: 5                  # years; later on, luck drowns what one choice did
  goals:
    - .people
    - .cattle
    - .goods
    - .mood
    - NOT (Ending("Starved") OR Ending("Broken"))

# One food feeds one person for a year. Goods are valued in cows. A share is a part of 1.
params:
  # A game that renames the seasons changes these four.
  sowing_season: "'Sea"       # the seed leaves the stores
  raiding_season: "'Fire"     # raids go both ways
  harvest_season: "'Earth"    # grain and cheese come in
  winter_season: "'Dark"      # the year's eating is reckoned

  # Leaders
  leader_count: 75            # heirs come of age to keep the number near this (at most 144)
  ring_size: 7                # seats on the ring, the chief's among them (at most 12)
  entry_age: 18               # the age at which an heir becomes a leader
  prime_age: 50               # skills grow up to this age
  least_lifespan: 40          # nobody dies of age younger than this
  lifespan_die: 22            # two such dice, less 2, are added to it
  entry_skill_low: 1          # each skill of a new leader is at least this
  entry_skill_high: 3.5       # and at most this
  growth_years: 8             # years between a leader's steps of growth
  skill_growth: 0.4           # what a step adds to every skill
  combat_decline: 0.5         # what a step past the prime takes from Combat
  par_skill: 4                # a ring whose best is this good neither helps nor harms
  skill_effect: 0.04          # share added to crops, calves and prices by a point above par
  chief_mourning: 4           # mood lost when a chief dies

  # Fields and food
  crop_yield: 0.79            # food from one field in a middling year; one person works one field
  seed_per_field: 0.12        # food that sowing a field takes
  least_sowing: 0.85          # share of the fields that is sown even from empty stores
  weather_swing: 0.25         # weather moves a harvest by up to this share, either way
  blight_odds: 0.1            # chance of blight in a year
  blight_loss: 0.4            # share of the harvest that blight takes
  mood_effect: 0.002          # share added to the harvest by a point of mood
  wild_fields: 700            # fields that stay open with no clearing
  field_regrowth: 0.06        # share of the fields beyond those that scrub takes back each year
  milk_yield: 0.36            # food from one cow in a year
  food_spoilage: 0.2          # share of the stores that spoils each year
  food_price: 1.5             # goods paid for one food in want
  want_spending: 0.5          # share of the goods that may be spent so in one winter
  want_slaughter: 0.25        # share of each herd that may be slaughtered in one winter
  beast_meat: 1               # food from one cow or horse
  hunger_deaths: 1            # people lost for each food still lacking

  # Herds, people and goods
  calving: 0.2                # a small herd's yearly growth, which slows as the pasture fills
  cattle_pasture: 1000        # cattle that the pasture can carry
  foaling: 0.15               # the same growth for horses
  horse_pasture: 80           # horses that the pasture can carry
  stray_horses: 1             # wild horses caught each year
  horse_luck: 0.12            # sickness and good seasons move the horses by up to this share
  people_growth: 0.015        # yearly growth of a small clan
  people_room: 1200           # people at which growth stops
  craft_yield: 0.025          # goods that one person makes in a year
  goods_wear: 0.1             # share of the goods that wears out each year

  # Mood, which is 0 in a clan that is neither glad nor bitter
  mood_limit: 100             # it stays within this of 0
  mood_memory: 0.85           # share that lasts into the next year
  chief_cheer: 1              # yearly mood for each point of the chief's Leadership above par
  slaughter_gloom: 4          # mood lost in a winter of slaughter
  hunger_gloom: 70            # mood lost in hunger, times the share of the clan that went unfed

  # Hard times and endings
  struggling_cattle: 450      # with fewer cattle the clan is struggling
  struggling_mood: -15        # and so it is with a lower mood
  help_weight: 3              # weight of @help scenes for a struggling clan
  hurt_weight: 0.5            # weight of @hurt scenes for a struggling clan
  frequent_weight: 3          # weight of @frequent scenes
  infrequent_weight: 0.3      # weight of @infrequent scenes
  starved_people: 500         # with fewer people the game ends as Starved
  broken_mood: -42            # with a lower mood it ends as Broken

  # Other clans and raids
  neighbor_count: 4           # the first so many of ClanNames share a border with us
  nearby_count: 6             # the first so many are near enough to raid us
  attitude_limit: 10          # attitudes stay within this of 0
  attitude_memory: 0.93       # share of an attitude that lasts into the next year
  reign_die: 35               # another clan's chief rules for one roll of this die, in years
  raid_odds: 0.3              # chance that the year's likely raider comes, at attitude 0
  raid_odds_per_attitude: 0.05  # what each point of goodwill takes off that chance
  raid_die: 6                 # a fight's difficulty is this die plus the enemy's strength
  horses_per_bonus: 80        # horses that give a bonus of 1 in a fight
  raid_plunder: 0.12          # share of our cattle lost with a fight at home
  hiding_loss: 0.05           # share lost when we hide the herds instead
  raid_tribute: 35            # goods that buy raiders off
  raid_booty: 55              # cattle won by a raid of ours
  raid_horses: 4              # horses that change hands with a lost fight
  raid_dead: 10               # people who die in a lost fight
  raid_mood: 4                # mood won or lost with a fight
  raid_grudge: 4              # attitude that a raid of ours costs
  raid_treasure_odds: 0.1     # chance that a treasure goes with the plunder

  # Treasures and inputs
  treasure_power: 1           # what a treasure adds to a test that it suits
  treasure_limit: 6           # with more, the oldest is given to the gods (at most 15)
  most_goods_asked: 40        # the top of ChooseGoods and ChooseWealthAndFood
  most_cattle_asked: 20       # the top of ChooseSacrifice

  # The council
  steady_ring_mood: 1         # mood for keeping the ring
  ablest_ring_mood: -2        # mood for passing over the old families
  godly_ring_goods: 5         # offerings that a ring of many gods costs
  godly_ring_ward: 0.1        # share of the odds of blight that each of its gods takes away
  young_ring_mood: 3          # mood for seating the young
  young_ring_lesson: 0.1      # Leadership that each of them learns
  busy_harvest: 0.96          # share of the harvest left when hands are herding or raiding
  herding_calves: 1.7         # calves in a year given to the herds, against a usual year's
  clearing_harvest: 1.08      # the harvest of a year given to the fields, against a usual year's
  clearing_fields: 25         # fields cleared in such a year
  clearing_mood: -4           # mood for the toil
  trade_cattle: 35            # cattle driven to market
  trade_price: 1.7            # goods for each of them
  trade_goodwill: 1           # attitude won with the buyer
  feast_cattle: 30            # cattle eaten at a feast
  feast_mood: 9               # mood that it brings
  peace_goods: 25             # gifts to the least friendly clan nearby
  peace_goodwill: 6           # attitude that they win

variables:
  .name: '"Hartwell"'
  .plural: '"Hartwells"'
  .culture: "'hill"
  .people: 670 + d60
  .cattle: 700 + d100
  .horses: 50 + d20
  .food: 200 + d60
  .goods: 100 + d40
  .mood: 5
  .fields: 740
  .sown: 0                    # fields under crop this year
  .harvest: 0                 # the latest grain harvest
  .hunger: 0                  # food that was lacking last winter, after buying and slaughter
  .struggling: false
  .course: "'Steady"          # what the council gave this year to
  .godsSeated: 0              # gods honoured by this year's ring, if it was picked for that
  .blessings: 0

player: clan
kinds:
  clan:
    list: KnownClans
    most: 24
    fields:
      attitude: d9 - 5
      military: Between(0, 2)   # added to the difficulty of a fight with them
      culture: "'hill"
      obligations: 0            # favours that they owe us; below 0, that we owe them
      goods: 100
      blessings: 0
  person:
    list: ClanMembers
    most: 200
    traits:
      sex: [female, male]
      god: [Orlanth, Ernalda, Issaries, Elmal, Uralda, Urox, Humakt, LhankorMhy, ChalanaArroy,
            Odayla, Barntar, Trickster]
      personality: [Daring, Cautious, Generous, Greedy, Pious, Proud, Kindly, Vengeful]
    fields:
      name: If(it.female, Deal(WomensNames), Deal(MensNames))
      birthYear: year - entry_age
      deathYear: it.birthYear + (least_lifespan - 2) + Roll(lifespan_die) + Roll(lifespan_die)
      # The next year in which anything happens to this leader, so that most years pass them by.
      milestoneYear: Min(year + growth_years, it.deathYear)
      Animals: Between(entry_skill_low, entry_skill_high)
      Bargaining: Between(entry_skill_low, entry_skill_high)
      Combat: Between(entry_skill_low, entry_skill_high)
      Custom: Between(entry_skill_low, entry_skill_high)
      Leadership: Between(entry_skill_low, entry_skill_high)
      Magic: Between(entry_skill_low, entry_skill_high)
      Plants: Between(entry_skill_low, entry_skill_high)
    derived:
      age: year - it.birthYear
      Deception: (it.Bargaining + it.Leadership) / 2
      Diplomacy: (it.Bargaining + it.Custom) / 2
      Exploring: (it.Bargaining + it.Combat) / 2
      Farming: (it.Animals + it.Plants) / 2
      Hunting: (it.Animals + it.Combat + it.Plants) / 3
      Poetry: (it.Custom + it.Leadership) / 2
      Prophecy: (it.Leadership + it.Magic) / 2
      Strategy: (it.Combat + it.Leadership) / 2
      relative: If(it.female, "kinswoman", "kinsman")
      relativeDirect: If(it.female, "sister", "brother")
  foreignChief:
    most: 32
    traits:
      sex: [female, male]
    fields:
      name: If(it.female, Deal(WomensNames), Deal(MensNames))
  treasure:
    list: ClanTreasures
    most: 16
    fields:
      aids: 0                   # the skill whose tests it helps
      wards: 0                  # the opposition against which it helps
      power: treasure_power

lists:
  NeighboringClans: Take(KnownClans, neighbor_count)
  NearbyClans: Take(KnownClans, nearby_count)
  # Nearest first. Each must make its plural with an s.
  ClanNames: [Blackthorn, Otterling, Greymantle, Redstone, Longbarrow, Heron, Windle, Farwater]
  WomensNames: [Aldith, Berrin, Cressa, Dunna, Edrith, Fenna, Gerrit, Hild, Idony, Jessa, Kerra,
                Linnet, Maerin, Nessa, Orla, Perrin, Runa, Sunniva, Tavi, Ulla, Verra, Wenna]
  MensNames: [Aldric, Brannoc, Corm, Dorran, Eddic, Farran, Garrod, Hallam, Ivor, Jorrin, Kettil,
              Lorn, Maddoc, Norrel, Osk, Penric, Rudd, Stellan, Torrel, Ulf, Varric, Wystan]
  TreasureNames: [the Amber Torc, the Singing Whetstone, the Nine-Knot Cord, the Blue Horn,
                  the Weeping Cup, the Heron Cloak, the Unlit Lamp, the Bronze Acorn]

patterns:
  <Trait>OnRing: Any(.ring, it.Trait)
  <Trait>Character: If(Any(.ring, it.Trait), First(Filter(.ring, it.Trait)),
    First(Filter(ClanMembers, it.Trait)))

test:
  testers: .ring
  margin: skill + bonus - amount +
    Sum(ClanTreasures, If(it.aids = ability OR it.wards = against, it.power, 0))
advisers: .ring

tags:
  help: If(.struggling, help_weight, 1)
  hurt: If(.struggling, hurt_weight, 1)
  frequent: frequent_weight
  infrequent: infrequent_weight

assumptions:
  walkthrough: false

functions:
  # The names that published scripts use.
  RandomClan(among): Pick(among)
  ClansWithPositiveAttitude(among): Filter(among, it.attitude > 0)
  StrongestMilitary(among): Best(among, it.military)
  WhoHasHighestSkill(among, which): Best(among, Field(it, which))
  HasBlessing(whom, which): Has(whom.blessings, which)
  TransferGoods(whom, worth):
    do: |
      g = Min(worth, Max(.goods, 0))
      .goods -= g
      whom.goods += g
  # With no goods this is a dead end, as it was in the game that the name comes from.
  ChooseGoods(prompt = "How many goods?"): ChooseAmount(prompt, 1, Min(Floor(.goods), most_goods_asked))
  ChooseClan(prompt = "Which clan?", among = KnownClans): ChooseFrom(prompt, among)
  ChooseSacrifice(prompt = "How many cattle?"):
    ChooseAmount(prompt, 0, Clamp(Floor(.cattle), 0, most_cattle_asked))
  ChooseWealthAndFood(prompt = "How much?"):
    ChooseAmount(prompt, 0, Clamp(Floor(.goods + .food), 0, most_goods_asked))

  # Blessings and treasures
  GiveBlessing(whom, which):
    do: |
      [NOT HasBlessing(whom, which)] whom.blessings = With(whom.blessings, which)
  EndBlessing(whom, which):
    do: |
      whom.blessings = Without(whom.blessings, which)
  GainTreasure(called, forSkill, againstWhat = 0):
    do: |
      t = Create('treasure)
      t.name = called
      t.aids = forSkill
      t.wards = againstWhat
      [Count(ClanTreasures) > treasure_limit] Remove(First(ClanTreasures))
    gives: t
  GainAnyTreasure:
    GainTreasure(Deal(TreasureNames),
      Pick(List('Animals, 'Bargaining, 'Combat, 'Custom, 'Leadership, 'Magic, 'Plants)))

  # Leaders and the ring
  TeachLeader(whom, gain):
    do: |
      whom.Animals += gain
      whom.Bargaining += gain
      whom.Combat += gain
      whom.Custom += gain
      whom.Leadership += gain
      whom.Magic += gain
      whom.Plants += gain
  LoseLeader(whom):
    do: |
      if [Exists(whom)] then {
        Remove(whom)
        [Has(.ring, whom)] MendRing()
      }
  # Empty seats are filled by lot, and a lost chief is followed by the ring's best leader.
  MendRing():
    do: |
      .ring = Filter(.ring, Exists(it))
      foreach i in UpToTwelve(ring_size - Count(.ring)) {
        # A second draw, which is the dearer kind, is seldom needed and keeps the lot fair.
        p = Pick(ClanMembers)
        [Has(.ring, p)] p = Pick(Without(ClanMembers, .ring))
        [p] .ring = With(.ring, p)
      }
      if [NOT Exists(.chief)] then {
        .chief = Best(.ring, it.Leadership)
        .mood -= chief_mourning
        saga: <.chief> became our chief.
      }
  # The chief keeps a seat, then come those picked, and sitting members fill what is left.
  SeatOnRing(picked):
    do: |
      r = With(List(.chief), Without(picked, .chief))
      [Count(r) < ring_size] r = With(r, Without(.ring, r))
      .ring = Take(r, ring_size)
  SeatTheAblest(among):
    do: |
      p = Best(among, it.Plants)
      r = Without(among, p)
      a = Best(r, it.Animals)
      r = Without(r, a)
      c = Best(r, it.Combat)
      r = Without(r, c)
      b = Best(r, it.Bargaining)
      r = Without(r, b)
      u = Best(r, it.Custom)
      r = List(p, a, c, b, u, Best(Without(r, u), it.Magic))
      SeatOnRing(Without(r, 0))
  # Who may be seated this year: the ring, and those who have just come of age or grown in skill.
  RingCandidates: Without(With(.ring, Without(.hopefuls, .ring)), .chief)

  # Used by the world's scripts
  UpToTwelve(times): Take(List(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12), Max(times, 0))
  SkillFactor(rating): 1 + skill_effect * (rating - par_skill)
  NewForeignChief(whom):
    do: |
      [whom.chief] Remove(whom.chief)
      whom.chief = Create('foreignChief)
      whom.reignEnds = year + Roll(reign_die)
