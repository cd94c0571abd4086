-> inn
=== inn
* (paid) [Pay the bill]
* [Slip out] -> road
- (thanked) The host bows.
-> road
=== road
- (mile) A mile goes by.
{mile < 3: -> mile}
-> END
