<quests>
  <quest id="q" rejectable="y">
    <register>
      <onEvent entType="MOBILE" entity="1/ann" type="DIALOGUE" subid="work" action="start"/>
      <onEvent entType="MOBILE" entity="1/bo" type="DIALOGUE" action="finish:1"/>
    </register>
    <stages><stage id="1"/></stages>
  </quest>
</quests>
