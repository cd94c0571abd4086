-> gate
=== gate
The gate is shut.
* [Knock] -> yard.well
* [Climb] -> yard
* [Leave] -> END
=== yard
Hens scatter.
-> well
= well
The well is dry.
{well < 2: -> well_again}
-> DONE
= well_again
-> well
