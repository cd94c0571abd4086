#!/bin/sh
# usage: digests.sh PROGRAM FOLDER [OTHER]
# Plays each bundled game into FOLDER. Given the folder OTHER that another system made so, it fails
# unless every digest is the same as there, and PROGRAM reads those results. Run it from the root.
set -eu
program=$1 folder=$2 other=${3:-}
mkdir -p "$folder"
for game in scenes/starter scenes/games/*; do
    name=${game##*/}
    "$program" run "$game" -n 300 -o "$folder/$name.h5" --json >"$folder/$name.json"
    ours=$(grep '"digest"' "$folder/$name.json")
    echo "$name $ours"
    [ -n "$other" ] || continue
    [ "$ours" = "$(grep '"digest"' "$other/$name.json")" ] &&
        [ "$ours" = "$("$program" show "$other/$name.h5" --json | grep '"digest"')" ] && continue
    echo "$name: the digest differs from that in $other" >&2
    exit 1
done
