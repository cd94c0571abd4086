-> many
=== many
* [Door 1] -> many
* [Door 2] -> many
* [Door 3] -> many
* [Door 4] -> many
* [Door 5] -> many
* [Door 6] -> many
* [Door 7] -> many
* [Door 8] -> many
* [Door 9] -> many
* [Out] -> END
