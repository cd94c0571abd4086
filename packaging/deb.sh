#!/bin/sh
# usage: deb.sh BUILD
# Makes BUILD/sagasim_VERSION_ARCHITECTURE.deb, for the release of Debian that it is built on.
set -eu
umask 022
build=$(cd "$1" && pwd)
version=$("$build/sagasim" --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/sagasim

sh packaging/install.sh "$build/sagasim" "$root/usr" >/dev/null
rm "$root/usr/share/sagasim/installed" "$root/usr/share/doc/sagasim/LICENSE"
strip --remove-section=.comment --remove-section=.note "$root/usr/bin/sagasim"
gzip -9n "$root/usr/share/man/man1/sagasim.1"
{
    echo 'Format: https://www.debian.org/doc/packaging-manuals/copyright-format/1.0/'
    printf 'Upstream-Name: sagasim\n\nFiles: *\n'
    sed -n 's/^Copyright (c)/Copyright:/p' LICENSE
    echo 'License: Expat'
    sed -n '/^Permission/,$p' LICENSE | sed -e 's/^$/./' -e 's/^/ /'
} >"$root/usr/share/doc/sagasim/copyright"

# The libraries are read from the program itself. dpkg-shlibdeps insists on a debian/control.
mkdir "$root/DEBIAN"
: >"$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O debian/sagasim/usr/bin/sagasim)
cat >"$root/DEBIAN/control" <<END
Package: sagasim
Version: $version
Architecture: $architecture
Maintainer: ${MAINTAINER:-The sagasim contributors <sagasim@localhost>}
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, gnuplot-nox | gnuplot, fonts-dejavu-core, graphviz
Suggests: git, bash-completion, libglib2.0-dev, libjansson-dev, libyaml-dev, libexpat1-dev, libdeflate-dev, libhdf5-dev
Section: devel
Priority: optional
Description: replayability and balance simulator for narrative games
 sagasim plays a narrative game thousands or millions of times, straight from
 its scripts, and tells you what players will meet: the odds of each scene, how
 the economy moves and how games end. It reads ink, OSL and four dialogue
 languages.
END
(cd "$root" && find usr -type f -exec md5sum {} + | LC_ALL=C sort -k 2 >DEBIAN/md5sums)

package=$1/sagasim_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$root" "$package" >/dev/null
echo "Made $package"
