<dialogue>
  <greet><first><say>New here?</say></first><later><emote>nods.</emote></later></greet>
  <root topics="yes">
    <choice option="Soup" jump="soup"><say>What is in   the
        pot?</say></choice>
    <choice option="Bread" jump="bread"/>
  </root>
  <nodes>
    <node id="soup"><say>Leeks &amp; <![CDATA[<things>]]>&#33;</say></node>
    <node id="bread"><say>Rye.</say></node>
  </nodes>
  <outro><emote>stirs.</emote></outro>
</dialogue>
