<items>
  <item id="oven">
    <transform>
      <recipe result="dough"><ingredient item="flour"/><ingredient item="flour"/></recipe>
      <recipe result="paste"><ingredient item="flour" count="2"/></recipe>
      <recipe result="bun" count="4"><ingredient item="dough"/></recipe>
    </transform>
  </item>
</items>
