<dialogue>
  <root><choice option="Work?" jump="work"/></root>
  <nodes><node id="work"><say>Plenty.</say></node></nodes>
</dialogue>
