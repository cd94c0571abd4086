<items>
  <item id="1/1/seam">
    <farming kind="mine">
      <yield item="tin" weight="2.5" count="2"/>
      <yield weight="1.5"/>
      <yield item="Gold"/>
      <yield item="star" weight="0"/>
    </farming>
  </item>
</items>
# flags: --turns 10
# expect tracked[items.tin].mean[1] ~ 1
# expect tracked[items.tin].mean[-1] ~ 10
# expect tracked[items.Gold].mean[-1] ~ 2
# expect tracked[items.star].mean[-1] = 0
