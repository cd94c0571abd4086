<quests>
  <quest id="unstarted"> # expect warning: no event that can happen starts it
    <register>
      <onEvent entity="1/ghost" type="DIALOGUE" action="start"/> # expect warning: has no dialogue file
      <onEvent entity="bell" type="RING" action="finish:1"/>
    </register>
    <stages><stage id="1"/></stages>
  </quest>
  <quest id="shut"> # expect warning: cannot be completed: nothing opens stage 2
    <register><onEvent entity="bell" type="RING" action="start,finish:1,finish:2"/></register>
    <stages><stage id="1"/><stage id="2"/></stages> # expect warning: stage 2 of quest "shut" never opens
  </quest>
  <quest id="circle"> # expect warning: a circle of waiting holds up stages 2 and 3
    <register><onEvent entity="bell" type="RING" action="start,finish:1,finish:2,finish:3"/></register>
    <stages>
      <stage id="1"/>
      <stage id="2" requires="3"/> # expect warning: never opens
      <stage id="3" requires="2"/> # expect warning: never opens
    </stages>
  </quest>
</quests>
