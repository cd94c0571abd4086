#!/bin/sh
# Prints a target's dictionary: the short strings in its reader's source, which are its keywords,
# and so never out of date; and the marks of its syntax, from marks.txt.
set -eu
export LC_ALL=C
case $1 in
osl) sources='scenes/languages/osl/*.c scenes/compiler/builtins.c scenes/compiler/lower_*.c' ;;
manifest) sources='scenes/manifest/*.c scenes/compiler/builtins.c' ;;
chooser) sources='scenes/chooser/*.c' ;;
javascript) sources='scenes/languages/dendry/js/*.c scenes/languages/dendry/js/simplify/*.c' ;;
csv) sources='model/util/csv.c analysis/fit/playtest_log.c' ;;
*) sources=$(find "scenes/languages/$1" -name '*.c') ;;
esac
{
    grep -hv '^#include' $sources | grep -oE '"([^"\\]|\\.)*"' | grep -E '^"[^% \\]{1,28}"$' |
        grep -v '[^ -~]'
    sed -nE "s/^(all|[a-z,]*$1[a-z,]*) +//p" tests/fuzz/marks.txt
} | sort -u
