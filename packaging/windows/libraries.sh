#!/bin/sh
# usage: libraries.sh LINK JOBS
# Makes LINK lead to the libraries of sagasim.exe, and builds them first if the user's cache lacks
# them. This script gets their sources and keeps the cache; libraries.mk compiles them.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
link=$1
jobs=$2
packages='glib2.0 hdf5 pcre2 jansson libyaml expat libdeflate'
recipe='libraries.sh libraries.mk cross.ini libintl.c libintl.h'

fail() {
    echo "error: $*" >&2
    exit 1
}

apt_own() {
    tool=$1
    shift
    "$tool" -qq -o "Dir::Etc::SourceList=$work/apt/sources.list" -o Dir::Etc::SourceParts=- \
        -o "Dir::State::Lists=$work/apt/lists" -o "Dir::Cache=$work/apt" \
        -o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3 "$@"
}

# Asks the machine's own Debian mirrors for their lists of sources, leaving its set-up alone.
list_sources() {
    mkdir -p apt/lists/partial
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' \
        'Identifier: Packages' 'Component: main' | sort -u >apt/sources.list
    [ -s apt/sources.list ] || fail "apt knows of no Debian mirror. On Debian, run apt-get update first."
    apt_own apt-get update
}

# A mirror may list a version whose files it lacks, so each is tried, the newest first.
download() (
    mkdir -p "$cache/sources/$1" && cd "$cache/sources/$1"
    for version in $(apt_own apt-cache showsrc --only-source "$1" | sed -n 's/^Version: //p' | sort -urV); do
        rm -f ./*
        apt_own apt-get source --download-only --only-source "$1=$version" >/dev/null && return
        echo "warning: $1 $version could not be downloaded" >&2
    done
    fail "no source of $1 could be downloaded"
)

unpack() {
    rm -rf unpacking
    dpkg-source --no-copy -x "$cache/sources/$1"/*.dsc unpacking >>log 2>&1 || fail "see $work/log"
    mkdir -p "$cache/licences" src
    cp unpacking/debian/copyright "$cache/licences/$1.txt"
    mv unpacking "src/$1"
}

build() {
    echo "Building the libraries for Windows in $cache, which takes a few minutes, once"
    mkdir -p "$work" "$cache/recipe"
    # shellcheck disable=SC2086
    (cd "$here" && cp $recipe "$cache/recipe")
    cd "$work"
    listed=
    for package in $packages; do
        [ ! -d "src/$package" ] || continue
        [ -n "$listed" ] || list_sources
        listed=yes
        download "$package"
        unpack "$package"
    done
    # The caller's flags are meant for sagasim, and Wine's server must not inherit the lock.
    env -i PATH="$PATH" HOME="$work" make -f "$cache/recipe/libraries.mk" -j"$jobs" JOBS="$jobs" \
        OUT="$cache" >>log 2>&1 9>&- || fail "$(tail -n 30 log; echo "The rest is in $work/log")"
    touch "$cache/built"
    rm -rf "$work"
}

command -v x86_64-w64-mingw32-gcc-posix >/dev/null || fail "there is no cross compiler. Run make deps windows."
# shellcheck disable=SC2086
key=$({ cd "$here" && cat $recipe && x86_64-w64-mingw32-gcc-posix --version; } | sha256sum | cut -c 1-12)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/sagasim/windows-$key
work=$cache/work
case $cache in
[!/]* | *[[:space:]\'\"\$\#:,\;\&\|\(\)]*)
    fail "the libraries cannot be built in $cache. Set XDG_CACHE_HOME to a full path without spaces or signs."
    ;;
esac

mkdir -p "$cache" "$(dirname "$link")"
(
    flock 9
    [ -f "$cache/built" ] || build
) 9>"$cache/lock"
ln -sfn "$cache" "$link"
