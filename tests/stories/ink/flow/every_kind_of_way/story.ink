LIST Kit = key, lamp
VAR trust = 0
VAR mood = 1
-> hall
=== hall ===
{Quiet.|Quieter.|Silent.}
<- porch
* (asked) [Ask.]
  ~ raise(trust)
  -> hall
* [Take the key.]
  ~ Kit += key
  -> hall
* {trust >= 3 || has(key)} {not asked} [Unlock.] -> stairs -> vault
* {TURNS_SINCE(-> porch) == 0} -> street
=== porch ===
* [Knock.]
  ~ mood = 2
  -> hall
=== stairs ===
Down.
->->
=== vault ===
{mood:
- 1: Calm.
- 2: Tense.
}
-> END
=== street ===
-> END
=== function raise(ref x) ===
~ x = x + 1
=== function has(item) ===
~ return Kit ? item
