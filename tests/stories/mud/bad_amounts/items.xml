<items>
  <item id="pier">
    <farming><yield item="eel" weight="0,5"/></farming> # expect error: weight must be a number
    <farming kind="net"/> # expect error: needs a <yield>
    <transform>
      <recipe result="pie"><ingredient item="eel" count="1.5"/></recipe> # expect error: whole number
    </transform>
  </item>
</items>
