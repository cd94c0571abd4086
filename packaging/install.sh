#!/bin/sh
# usage: install.sh PROGRAM PREFIX
# The library and sagasim.pc are taken from the folder that PROGRAM is in.
# Lists each file that it installs in share/sagasim/installed, for uninstall.sh.
set -eu
umask 022
program=$1
# A shell leaves the tilde in `make install PREFIX=~/.local` alone, unless it is bash.
case $2 in \~/*) prefix=$HOME/${2#??} ;; *) prefix=$2 ;; esac
list=$prefix/share/sagasim/installed

# An earlier version may have had files that this one lacks.
[ ! -f "$list" ] || sh packaging/uninstall.sh "$prefix" >/dev/null
mkdir -p "$prefix/share/sagasim"

put() {
    mkdir -p "$prefix/${3%/*}"
    install -m "$1" "$2" "$prefix/$3"
    printf '%s\n' "$3" >>"$list"
}

put_folder() {
    find "$1" -type f ! -name '.*' ! -name '*.h5' | LC_ALL=C sort | while read -r file; do
        put 644 "$file" "$2/${file#"$1"/}"
    done
}

# The program writes these itself, so they always list its own commands and flags.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$program" help --man >"$work/manual"
"$program" help --completion >"$work/completion"

put 755 "$program" bin/sagasim
if [ -f "$(dirname "$program")/libsagasim.a" ]; then
    put 644 experiments/sagasim.h include/sagasim.h
    put 644 "$(dirname "$program")/libsagasim.a" lib/libsagasim.a
    put 644 "$(dirname "$program")/sagasim.pc" lib/pkgconfig/sagasim.pc
fi
put 644 experiments/examples/scene_odds.c share/doc/sagasim/examples/scene_odds.c
put 644 "$work/manual" share/man/man1/sagasim.1
put 644 "$work/completion" share/bash-completion/completions/sagasim
put 644 README.md share/doc/sagasim/README.md
put 644 LICENSE share/doc/sagasim/LICENSE
put_folder docs share/doc/sagasim/docs
put_folder scenes/games share/sagasim/games
put_folder scenes/worlds/personas share/sagasim/personas
echo "Installed $prefix/bin/sagasim"
