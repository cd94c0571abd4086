<quests>
  <quest id="q">
    <register><onEvent entity="bell" type="RING" action="start"/></register>
    <stages>
      <stage id="1"><substages><stage id="a"/><stage id="b"/></substages></stage>
      <stage id="2" requires=" a, b"/>
    </stages>
  </quest>
</quests>
