# A market town of about a hundred people, whom most of its scenes' conditions look through.
name: Market Town
calendar:
  seasons: [Spring, Summer, Autumn, Winter]
  years: 40
deck:
  cooldown_years: 3

params:
  founders: 100
  births: 0.035

variables:
  .coin: 200
  .grain: 300
  .order: 50

player: town
kinds:
  town: {most: 1}
  person:
    list: People
    most: 160
    traits:
      sex: [female, male]
      trade: [Farmer, Farmer, Farmer, Weaver, Smith, Carter, Clerk]
      temper: [Mild, Proud, Devout, Sly]
    fields:
      name: If(it.female, Deal(WomensNames), Deal(MensNames))
      born: year
      wealth: d20
      loyalty: d10
      Wits: d6
      Strength: d6
    derived:
      age: year - it.born

lists:
  WomensNames: [Agnes, Beatrix, Cecily, Edda, Joan, Maud]
  MensNames: [Adam, Bennet, Col, Hugh, Odo, Wat]
  Tens: [a, b, c, d, e, f, g, h, i, j]
  Adults: Filter(People, it.age >= 16)
  Children: Filter(People, it.age < 16)
  Poor: Filter(Adults, it.wealth < 4)
  Malcontents: Filter(Adults, it.loyalty <= 2)

functions:
  Richest: Best(People, it.wealth)
  Order(n):
    do: |
      .order = Clamp(.order + n, 0, 100)

test:
  testers: Adults

hooks:
  start: code_Founding
  year: [code_Harvest, code_Lives]

track: [.coin, .grain, .order, Count(People), "Mean(People, it.wealth)"]
