<quests>
  <quest id="q">
    <register>
      <onEvent entType="ITEM" entity="1/1/map" type="EXAMINE" action="start"/>
      <onEvent entType="ITEM" entity="1/1/key" type="EXAMINE" action="finish:1"/>
      <onEvent entType="ITEM" entity="1/1/door" type="EXAMINE" action="finish:2"/>
    </register>
    <stages><stage id="1" next="2"/><stage id="2"/></stages>
  </quest>
</quests>
