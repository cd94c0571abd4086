#!/bin/sh
# usage: relink.sh GLIB FOLDER JOBS
# Builds a copy of the GLib source in GLIB as FOLDER/lib/libglib-2.0.a, by the usual recipe. FOLDER
# lies beside the link to the usual libraries.
set -eu
# A shell leaves the tilde in `make GLIB=~/glib` alone, unless it is bash.
case $1 in \~/*) glib=$HOME/${1#??} ;; *) glib=$1 ;; esac
if [ ! -f "$glib/glib/glib.h" ]; then
    echo "error: GLIB must name a folder of GLib's source, as in: make windows-relink GLIB=~/glib" >&2
    exit 1
fi
libraries=$(cd "$(dirname "$2")/libraries" && pwd -P)
work=$(mktemp -d "$libraries/relinking.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM

echo "Building GLib from $glib"
mkdir "$work/src" "$work/include"
cp -RH "$glib" "$work/src/glib2.0"
cp "$libraries/include/pcre2.h" "$work/include"
env -i PATH="$PATH" make -C "$work" -f "$libraries/recipe/libraries.mk" JOBS="$3" OUT="$work" \
    "$work/lib/libglib-2.0.a" >"$work/log" 2>&1 || { tail -n 30 "$work/log" >&2 && exit 1; }
mkdir -p "$2/lib"
cp "$work/lib/libglib-2.0.a" "$2/lib"
