LIST Bag = flint, tinder, kettle
VAR kit = 3
- (camp)
* [Take the flint]
  ~ Bag += flint
  -> camp
* [Take the kettle]
  ~ Bag += kettle
  -> camp
* {LIST_COUNT(Bag) >= kit} [Make tea] -> END
+ [Sleep] -> END
