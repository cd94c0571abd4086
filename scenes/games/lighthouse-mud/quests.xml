<?xml version="1.0" encoding="UTF-8"?>
<quests>
  <quest id="light" type="QUEST" name="Before the grain boat" rejectable="n">
    <register>
      <onEvent entType="MOBILE" entity="4/2/netmender" type="DIALOGUE" action="start"/>
      <onEvent entType="MOBILE" entity="4/2/keeper" type="DIALOGUE" subid="lamp" action="finish:10"/>
      <onEvent entType="ITEM" entity="4/2/press" type="USE" subid="oil" action="finish:21"/>
      <onEvent entType="ITEM" entity="4/2/lamp" type="EXAMINE" action="finish:30"/>
    </register>
    <stages>
      <stage id="10" next="20"><title>Ask the keeper</title></stage>
      <stage id="20">
        <title>Gather supplies</title>
        <substages>
          <stage id="21"><title>Press a flask of oil</title></stage>
          <stage id="22"><title>Find a dry wick</title></stage>
        </substages>
      </stage>
      <stage id="30" requires="21,22"><title>Light the lamp</title></stage>
    </stages>
  </quest>
</quests>
