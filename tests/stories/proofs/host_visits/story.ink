-> quay
=== quay
{quay == 1: A first look.}
* (asked) [Ask] -> tale
+ [Leave] -> END
=== tale
A tale. -> END
