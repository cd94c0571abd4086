<quests>
  <quest id="q">
    <register>
      <onEvent entity="bell" type="RING" action="finish:6, start, finish:1, unlock:4, finish:1"/>
    </register>
    <stages>
      <stage id="1" next="3"/>
      <stage id="2"/> # expect warning: nothing finishes stage 2
      <stage id="3" requires="2"/> # expect warning: nothing finishes stage 3
      <stage id="4">
        <substages><stage id="5" requires="2"/></substages> # expect warning: nothing finishes stage 5
      </stage>
      <stage id="6" requires="1"/>
    </stages>
  </quest>
</quests>
