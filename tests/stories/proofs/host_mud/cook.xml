<dialogue>
  <root>
    <choice option="Soup" jump="soup"/>
  </root>
  <nodes>
    <node id="soup"><say>Careful.</say></node>
    <node id="secret"><say>Nutmeg.</say></node> # expect warning: secret
  </nodes>
</dialogue>
