<?xml version="1.0" encoding="UTF-8"?>
<!-- This syntax is sagasim's own extension: GraphicMUD has published none for these. -->
<items>
  <item id="4/2/pier">
    <farming kind="fish">
      <yield item="herring" weight="6"/>
      <yield item="boot" weight="1"/>
      <yield weight="3"/>
    </farming>
  </item>
  <item id="4/2/press">
    <transform>
      <recipe result="oil"><ingredient item="herring" count="3"/></recipe>
    </transform>
  </item>
</items>
