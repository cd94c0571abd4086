#!/bin/sh
# usage: uninstall.sh PREFIX
# Removes the files that install.sh listed, and none that anyone has put beside them.
set -eu
case $1 in \~/*) prefix=$HOME/${1#??} ;; *) prefix=$1 ;; esac
list=$prefix/share/sagasim/installed
if [ ! -f "$list" ]; then
    echo "Nothing to remove: \`make install\` has put nothing in $prefix"
    exit 0
fi

while read -r file; do rm -f "$prefix/$file"; done <"$list"
rm "$list"
find "$prefix/share/sagasim" "$prefix/share/doc/sagasim" -type d -empty -delete
echo "Removed sagasim from $prefix"
