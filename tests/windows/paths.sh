#!/bin/sh
# Tries Windows' paths and the search for other programs, under Wine:
# sh tests/windows/paths.sh SAGASIM.EXE
# git, gnuplot and dot are Linux's own, reached through relay.c. The ink compilers are stand-ins.
set -eu
exe=$(realpath "$1")
here=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export LC_ALL=C.UTF-8 RELAY="$scratch/relay.sh" EXE="Z:$exe"
unset SAGASIM_ONLY_PATH MSYSTEM PROMPT
top=Z:$(printf %s "$scratch" | sed 's|/|\\|g')
game="Zoë's 物語"

fail() { printf 'paths.sh: %s\n' "$*" >&2; cat said >&2; exit 1; }
# ends STATUS COMMAND... leaves all that the command prints in `said`.
ends() {
    wanted=$1 status=0
    shift
    "$@" > said 2>&1 < /dev/null || status=$?
    [ $status = "$wanted" ] || fail "$* gave $status and not $wanted"
}
gives() { first=$1; shift; ends "$first" wine "$exe" "$@"; }
says() { grep -qF -- "$1" said || fail "expected the words \"$1\""; }
digest() { gives 0 run "$@" -n 50 --json -o a.h5; grep '"digest"' said; }
same() { [ "$(digest "$@")" = "$usual" ] || fail "another digest for $*"; }

echo "Spellings of one game"
gives 0 init "games\\$game"
usual=$(digest "games/$game")
same "$top\\games\\$game\\"
same "$top\\games\\$game\"" # as cmd passes a quoted path that ends in a backslash
same "z:GAMES\\ZOË'S 物語\\game.yaml"
same "\\\\?\\$top\\games\\$game"
cp -R "games/$game" crlf
sed -i 's/$/\r/' crlf/*
same crlf
gives 2 run 'Q:\nowhere\game'
gives 2 run crlf -o A.H5 --junit '.\a.h5'
says "give --junit another name"
mkdir players
echo 'fallback: random' > players/plain.yaml
gives 0 run crlf -n 50 -o a.h5 --chooser "60% $top\\players\\plain.yaml, 40% random"
gives 0 replay a.h5

echo "Ways, and the commands that are suggested"
mkdir ways
gives 0 reach "$top\\games\\$game" "$top\\games\\$game\\scenes.osl:5" -o 'ways\a b.way' --seconds 2
says 'replay "ways/a b.way"'
grep -qF "game: \"../games/$game\"" "ways/a b.way" || fail "the way names its game by a fixed path"
gives 0 replay "$top\\ways\\a b.way"

echo "An experiment writes only in its own folder"
mkdir -p trial/out
for output in 'C:x.h5' '\x.h5' '..\x.h5' 'out\..\..\x.h5' nul.h5 'a.yaml:x' '.. \x.h5'; do
    printf "game: ..\\\\crlf\nn: 5\noutput: '%s'\n" "$output" > trial/a.yaml
    gives 2 run 'trial\a.yaml'
    says "only within its own folder"
done
printf 'game: ..\\crlf\nn: 5\noutput: out\\x.h5\n' > trial/a.yaml
gives 0 run 'trial\a.yaml'
[ -f trial/out/x.h5 ] || fail "the experiment's results are not in its folder"

echo "A Yarn project whose scripts lie beside its folder"
mkdir -p yarn/project yarn/lines
printf '%s\n' '{"projectFileVersion": 2, "sourceFiles": ["..\\lines\\*.yarn"]}' > yarn/project/a.yarnproject
printf 'title: Start\n---\nHello.\n===\n' > yarn/lines/a.yarn
gives 0 run "$top\\yarn\\project\\a.yarnproject" -n 5 -o yarn.h5 --json
says '"../lines/a.yarn"'

${WINDOWS_CC:-x86_64-w64-mingw32-gcc-posix} "$here/relay.c" -o relay.exe
cat > relay.sh <<END
PATH='$PATH'
printf '%s\n' "\$*" >> '$scratch/started'
name=\$(basename "\$(printf %s "\$1" | tr '\\\\' /)" .exe)
shift
case \$name in
git | gnuplot) "\$name" "\$@" ;;
dot) dot "\$@" | sed 's/\$/\\r/' ;;
*) cp '$scratch/compiled' story.json ;;
esac < '$RELAY.in' > '$RELAY.out' 2> '$RELAY.err'
echo \$? > '$RELAY.done'
END
printf '%s\n' '{"inkVersion":21,"root":[["^Hello.","\n","end",null],"done",null]}' > compiled
printf 'Hello.\n-> END\n' > story.ink
printf '@set %s\r\n' "ProgramFiles=$top\\Program Files" "ProgramW6432=$top\\Program Files" \
    "ProgramFiles(x86)=$top\\none" "LOCALAPPDATA=$top\\Local" "APPDATA=$top\\Roaming" \
    "ProgramData=$top\\none" "USERPROFILE=$top" 'PATH=.;;crlf' > installed.bat
printf '@"%%EXE%%" %%*\r\n@exit %%ERRORLEVEL%%\r\n' >> installed.bat
place() { mkdir -p "$(dirname "$1")" && cp relay.exe "$1"; }
installed() { first=$1; shift; : > started; ends "$first" wine cmd /c installed.bat "$@"; }
started() { grep -qF -- "$1" started || fail "$1 was not started"; }

echo "Programs that are missing, or only in the game's folder or the current one"
for name in gnuplot dot git inklecate; do place $name.exe && place crlf/$name.exe; done
installed 0 report a.h5 -o a.html
says "winget install gnuplot.gnuplot"
grep -q scene_1Flood a.html || fail "the page has no scenes"
[ ! -s started ] || fail "a program was taken from a relative folder"
installed 2 check story.ink
says "Programs\\Inky"
installed 3 compare crlf --git HEAD
says "winget install Git.Git"
rm crlf/*.exe

echo "Programs where their installers put them"
place "Program Files/gnuplot/bin/gnuplot.exe"
place scoop/shims/dot.exe
installed 0 report a.h5 -o a.html
started gnuplot.exe
started dot.exe
! grep -qE "(Charts were|map was) left out" a.html || fail "the page lacks a picture"
grep -q 'image/svg' a.html || fail "the page has no chart"
place "Program Files/nodejs/node.exe"
place Roaming/npm/node_modules/inkjs/bin/inkjs-compiler.js
installed 0 check story.ink
started inkjs/bin/inkjs-compiler.js
place Local/Programs/Inky_windows_64/Inky-win32-x64/resources/app.asar.unpacked/main-process/ink/inklecate_win.exe
installed 0 check story.ink
started inklecate_win.exe

echo "Revisions"
place Local/Programs/Git/cmd/git.exe
commit() { git -C repo add -A && git -C repo -c user.name=test -c user.email=test@example.com commit -qm test; }
git init -q repo
cp -R "games/$game" repo/game
ln -s game repo/link
echo > 'repo/..\x.osl'
commit
installed 0 compare 'repo\game\.' --git HEAD -n 50
installed 2 compare 'Q:\game' --git HEAD
says "no drive or share Q:/"
ln -s scenes.osl repo/game/more.osl
commit
installed 3 compare 'repo\game' --git HEAD -n 50
says "symbolic link"
echo > repo/game/aux.osl
commit
installed 2 compare 'repo\game' --git HEAD..HEAD~2 -n 50
says "name of a device"
