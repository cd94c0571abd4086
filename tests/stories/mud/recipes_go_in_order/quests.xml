<quests>
  <quest id="q">
    <register><onEvent entity="oven" type="USE" subid="bun" action="start,finish:1"/></register>
    <stages><stage id="1"/></stages>
  </quest>
</quests>
