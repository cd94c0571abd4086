#!/bin/sh
# usage: agreement.sh games|commands LINUX WINDOWS
# Checks that two builds give the same answers. LINUX is a program, and WINDOWS a script that starts
# the other under Wine. Each works in a folder of its own, on the same relative paths.
set -eu
linux=$2
windows=$3
scenes=$(cd "$(dirname "$0")/../../scenes" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/linux" "$work/windows"

fail() {
    echo "agreement: $*" >&2
    exit 1
}

# on SYSTEM ARGUMENTS... leaves the answer in $work/SYSTEM.out. Status 1 is an answer too.
on() (
    system=$1
    shift
    program=$linux
    [ "$system" = linux ] || program=$windows
    cd "$work/$system"
    status=0
    printf '1\n2\n1\n' | "$program" "$@" >"../$system.out" 2>"../$system.err" || status=$?
    [ $status -le 1 ] || fail "on $system, $* exited $status: $(cat "../$system.err")"
    echo "exit $status" >>"../$system.out"
)

# Times, speeds, the number of threads and the quotes in a suggested command may differ. So may the
# end of a number that is given to more than ten digits, since intervals use the C library.
same_answers() {
    paste -d '\n' "$work/linux.out" "$work/windows.out" | awk '
        function last(line) { sub(/.* /, "", line); return line + 0 }
        function is_close(a, b) { return (a - b) ^ 2 <= 1e-20 * a ^ 2 }
        /sagasim / { gsub(/\\?"|\047/, "") }
        NR % 2 { ours = $0; next }
        $0 "" == ours "" || /"(seconds|cpu_seconds|threads|[a-z]*_per_second|created)":/ { next }
        /[0-9][.][0-9]+(e[-+]?[0-9]+)?,?$/ && is_close(last(ours), last($0)) { next }
        differences++ < 10 { print "< " ours "\n> " $0 }
        END { exit differences > 0 }' >"$work/diff" ||
        fail "the answers to $* differ:$(echo && cat "$work/diff")"
}

both() {
    on linux "$@"
    on windows "$@"
    same_answers "$@"
    echo "$1" >>"$work/tried"
}

same_file() { cmp "$work/linux/$1" "$work/windows/$1" || fail "$1 differs"; }

digest() {
    on "$@" --json
    grep '"digest"' "$work/$1.out" || fail "on $* gave no digest"
}

# The bundled games cover every language.
games() {
    for path in "$scenes/starter" "$scenes"/games/*; do
        game=${path##*/}
        cp -R "$path" "$work/linux"
        cp -R "$path" "$work/windows"
        wanted=$(digest linux run "$game" -n 300 -o "$game-linux.h5")
        for threads in 1 2; do
            set -- windows run "$game" -n 300 --threads $threads -o "$game-windows.h5"
            got=$(export SAGASIM_NO_JIT=1 && digest "$@")
            [ "$got" = "$wanted" ] || fail "without the JIT, on $* gave another digest"
            got=$(digest "$@")
            [ "$got" = "$wanted" ] || fail "on $* gave another digest"
        done
        cp "$work/linux/$game-linux.h5" "$work/windows"
        cp "$work/windows/$game-windows.h5" "$work/linux"
        for results in "$game-linux.h5" "$game-windows.h5"; do
            both show "$results" --json
            both replay "$results" --game 7
        done
    done
}

commands() {
    both --version
    both help
    both init ferry
    same_file ferry/game.yaml
    both check ferry --json
    both play ferry
    both run ferry -n 1000 --json
    both show ferry.h5 scenes
    both show ferry.h5 economy --csv
    both run ferry -n 50 --chooser greedy:.silver -o greedy.h5 --json
    both run ferry -n 200 --chooser curious --career 4 -o curious.h5 --json
    both run ferry -n 1000 --shard 1/2 --json
    both run ferry -n 1000 --shard 2/2 --json
    both merge -o whole.h5 ferry.1of2.h5 ferry.2of2.h5 --json
    both compare ferry.h5 ferry --set fare=3 --json
    both why ferry scene_5Queen -n 500 --json
    both ledger ferry -n 500 --json
    both balance ferry --goal .silver -n 300 --json
    both foretell ferry -n 1000 --forks 100 --json
    both sweep ferry --vary fare=1..3 --vary rent=10,20.5 --measure 'mean(.silver)' -n 300 \
        -o sweep.h5 --json
    both tune ferry --vary fare=0.5..9.5 --target 'mean(.silver) = 40 +- 5' -n 2000 --json
    both train ferry --goal .silver --budget 500000 -n 500 -o rich.yaml --json
    same_file rich.yaml
    both reach ferry --until '.silver >= 100' -o rich.way --json
    same_file rich.way
    both replay rich.way
    both reach ferry scene_5Queen --set rent=30 --json
    both replay ferry --log -n 50
    for system in linux windows; do sed '$d' "$work/$system.out" >"$work/$system/playtest.csv"; done
    both fit ferry playtest.csv -n 500 -o players.yaml --json
    same_file players.yaml

    # Wine has no gnuplot, so a page has no charts there, and `plot` can only say how to get it.
    on windows report ferry.h5
    grep -q scene_5Queen "$work/windows/ferry.html" || fail "the report lacks its tables"
    if on windows plot ferry.h5 2>/dev/null || ! grep -q 'gnuplot.*not installed' "$work/windows.err"; then
        fail "plot did not ask for gnuplot: $(cat "$work/windows.err")"
    fi
    printf 'report\nplot\n' >>"$work/tried"

    for command in $("$linux" help | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z]*\) .*/\1/p'); do
        grep -qx "$command" "$work/tried" || fail "$command was not tried"
    done
}

case $1 in
games | commands) "$1" ;;
*) fail "there is no part named $1" ;;
esac
