#!/bin/sh
# Tries what sagasim.exe asks of Windows itself, under Wine: sh tests/windows/system.sh SAGASIM.EXE
# Wine passes SIGINT to a program as Ctrl-C, and keeps Windows' rules for sharing open files.
set -eu
exe=$(realpath "$1")
here=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
player=
trap '[ -z "$player" ] || kill -KILL $player; rm -rf "$scratch"' EXIT
cd "$scratch"
export LC_ALL=C.UTF-8
${WINDOWS_CC:-x86_64-w64-mingw32-gcc-posix} "$here/hold.c" -o hold.exe
game="Zoë's 物語"
cp -R "$here/../../scenes/games/bell-conv" "$game"

fail() { echo "system.sh: $*" >&2; cat said >&2; exit 1; }
# gives STATUS WORDS... runs sagasim, and leaves its output in `out` and its errors in `said`.
gives() {
    wanted=$1 status=0
    shift
    wine "$exe" "$@" > out 2> said || status=$?
    [ $status = "$wanted" ] || fail "sagasim $* gave $status and not $wanted"
}
says() { grep -q "$1" said || fail "expected the words \"$1\""; }
digest() { grep '"digest"' out || fail "no digest"; }
leaves_nothing() { ! ls -A | grep '^\.sagasim-' || fail "$1 left hidden files"; }
await() {
    tries=600
    until "$@"; do
        tries=$((tries - 1))
        [ $tries -gt 0 ] || fail "waited a minute for: $*"
        sleep 0.1
    done
}
# An endless run in the background, which has begun to play when this returns.
start_playing() {
    wine "$exe" run "$game" -n 1e9 --threads 1 --checkpoint 0.2 -o "$1" > /dev/null 2> player-said &
    player=$!
    await test -s "$1"
}
stop_playing() {
    kill -"$1" $player
    status=0
    wait $player 2> /dev/null || status=$?
    player=
    cp player-said said
}
hold() {
    rm -f latch holding && mkfifo latch
    wine ./hold.exe "$1" < latch > holding &
    holder=$!
    exec 3> latch
    await test -s holding
}
let_go() { exec 3>&- && wait $holder; }

# Names in any script, and output with LF line ends.
gives 0 run "$game" -n 100 -o 結果.h5
[ -s 結果.h5 ] || fail "the output has another name"
! grep -q "$(printf '\r')" out said || fail "a line ends in CR LF"
gives 2 show 不在.h5
says 不在.h5
printf '1\r\nq\r\n' | gives 0 play "$game"
[ ! -s said ] || fail "play did not take its answers"

# A second run is locked out. Ctrl-C saves the games, and resuming gives those of a whole run.
start_playing long.h5
gives 3 run "$game" -n 100 -o long.h5
says "another sagasim is writing it"
stop_playing INT
# Wine keeps the last byte of STATUS_CONTROL_C_EXIT.
[ $status = 58 ] || fail "Ctrl-C gave the status $status"
says "add --resume"
leaves_nothing Ctrl-C
games=$(($(sed -n 's/.*holds the \([0-9,]*\) games.*/\1/p' said | tr -d ,) + 1000))
gives 0 run "$game" -n $games -o long.h5 --resume --json
resumed=$(digest)
gives 0 run "$game" -n $games -o 結果.h5 --json
[ "$(digest)" = "$resumed" ] || fail "the resumed run has other games"

# A run that is killed leaves no lock that holds. A file that another program has open is refused
# at the start, and if it was opened during the run, the games are saved beside it.
start_playing held.h5
stop_playing KILL
hold held.h5
cp held.h5 before
gives 3 run "$game" -n 100 -o held.h5
says "another program has it open; close it"
cmp -s held.h5 before || fail "a file that was open has changed"
let_go
gives 0 run "$game" -n 100 -o held.h5
leaves_nothing "a killed run"

start_playing late.h5
hold late.h5
stop_playing INT
says "saved as .*late.new.h5"
let_go
gives 0 show late.new.h5

# The shells of Windows leave wildcards to the program.
gives 0 run "$game" -n 2000 --shard 1/2 -o part1.h5
gives 0 run "$game" -n 2000 --shard 2/2 -o part2.h5
gives 0 merge -o whole.h5 'part*.h5'

# A file with no seal is read by the second copy of the program, which finds the damage.
head -c 3000 whole.h5 > damaged.h5
gives 2 show damaged.h5
says "cut short, damaged or altered"

# The reader has gone before anything is printed.
{
    await test -e gone
    status=0
    wine "$exe" run "$game" -n 100 -o piped.h5 2> said || status=$?
    echo $status > status
} | { exec <&- && touch gone; }
[ "$(cat status)" = 0 ] && [ -s piped.h5 ] || fail "a closed pipe was taken for a failure"
leaves_nothing "a finished run"
