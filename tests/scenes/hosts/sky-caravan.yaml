# A host for Sky Caravan (github.com/yannlemos/Sky-Caravan-Ink), whose Unity code is not public.
# The route is our reading of the story's `category` tags, and the rules are those that its
# tutorial tells the player. A mission's knot picks its own next part each time it is entered.
name: Sky Caravan
start: intro
lists:
  Cargoes: [Mafagafo, Cachaça, Octornado, Crystals, Final]
  Route: [
    outpost_capybarman, outpost_capybarman, Outpost_Barto, Outpost_Jackie, Outpost_Kleber,
    Outpost_Barto, Outpost_Jackie, Outpost_Kleber, outpost_capybarman,

    E_Mission_Rookie_TheMafagafoPassenger, E_Environment_ThroughTheThunderCloud,
    E_Mission_Rookie_TheMafagafoPassenger, E_Crew_BartosBananaPastels,
    E_Mission_Rookie_TheMafagafoPassenger, E_Environment_FavelaFestival,
    E_Mission_Rookie_TheMafagafoPassenger, E_Backstory_Part1,
    outpost_capybarman, Outpost_Barto, Outpost_Jackie, Outpost_Kleber,

    E_Mission_Rookie_TheCursedCachaca, E_Ship_RoadMerchant, E_Crew_DeuRuim,
    E_Mission_Rookie_TheCursedCachaca, E_Environment_MagicLizard,
    E_Mission_Rookie_TheCursedCachaca, E_Backstory_Part2,
    outpost_capybarman, Outpost_Barto, Outpost_Jackie, Outpost_Kleber,

    E_Mission_Rookie_GraspOfTheOctornado, E_Crew_WhatsForDinner, E_Ship_DistressCall,
    E_Mission_Rookie_GraspOfTheOctornado, E_Mission_Rookie_GraspOfTheOctornado,
    outpost_capybarman, Outpost_Barto, Outpost_Jackie, Outpost_Kleber,

    E_Mission_Rookie_CrystalsOfBygoneTimes, E_Ship_Pelicannons,
    E_Mission_Rookie_CrystalsOfBygoneTimes, E_Environment_FloatingTerrors,
    E_Mission_Rookie_CrystalsOfBygoneTimes, E_Environment_GiantPirarucu,
    E_Mission_Rookie_CrystalsOfBygoneTimes, E_Backstory_Part3,
    outpost_capybarman, Outpost_Barto, Outpost_Jackie, Outpost_Kleber,
    outpost_capybarman, Outpost_Barto, Outpost_Jackie, Outpost_Kleber,

    E_Mission_Final, E_Mission_Final, E_Mission_Final, ODYSSEY_END]
variables: {stop: 0, mission: 0, flying: false}
track: [mission, g_grana, g_fuel, g_supplies, g_morale]
functions:
  Onward:
    do: |
      [flying AND g_morale <= 0] End("Mutiny")
      [flying AND g_supplies <= 0] End("Hunger")
      [flying AND g_fuel <= 0] End("Freefall")
      stop += 1
      [stop > Count(Route)] End("Odyssey")
      Go(Item(Route, stop))
host:
  on:
    "-> END": Onward()
    SetNextEvent: Onward()
    "#scope: scope": |
      [scope = "Mission" AND NOT flying] {
        flying = true
        mission += 1
        g_lastMissionCleared = Item(Cargoes, mission)
        g_morale = g_initialMorale
        g_fuel = g_initialFuel
        g_supplies = g_initialSupplies
        g_isFined = false
      }
    CompleteDelivery: |
      [g_isFined] g_grana -= Round(0.15 * g_currentReward)
    EndMission: flying = false
    SetCurrentStitch: flying = false
    Die(cause): End(cause)
