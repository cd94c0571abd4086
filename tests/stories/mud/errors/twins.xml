<quests>
  <quest id="q" rejectable="maybe"> # expect error: must be yes or no
    <register>
      <onEvent type="RING" action="start"/> # expect error: needs entity=
      <onEvent entity="bell" type="RING" action="finnish:1"/> # expect warning: is not an action
      <onEvent entity="bell" type="RING" action="unlock:9"/> # expect warning: has no stage "9"
    </register>
    <stages>
      <stage id="1"/>
      <stage id="1"/> # expect error: already has a stage "1"
    </stages>
  </quest>
</quests>
