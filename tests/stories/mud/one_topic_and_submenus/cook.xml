<dialogue>
  <root>
    <choice option="Soup" jump="soup"/>
    <choice option="Cake" jump="cake"/> # expect warning: no node "cake"
  </root>
  <nodes>
    <node id="soup">
      <choice option="Taste" jump="taste"/>
      <choice option="Sniff"/>
      <choice option="Stir" jump="stir"/> # expect warning: no node "stir"
    </node>
    <node id="taste"><say>Careful.</say></node>
    <node id="secret"><say>Nutmeg.</say></node> # expect warning: secret
  </nodes>
</dialogue>
