<!DOCTYPE dialogue [<!ENTITY words SYSTEM "game.yaml">]> # expect error: DOCTYPE
<dialogue><outro><say>&words;</say></outro></dialogue>
