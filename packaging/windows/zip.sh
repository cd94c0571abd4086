#!/bin/sh
# usage: zip.sh BUILD VERSION ZIP
# Packs BUILD/sagasim.exe with its manual, examples, licences and source. The manual and the examples
# keep their places in the repository, so that its links and commands work as they are.
set -eu
umask 022
build=$1
version=$2
here=packaging/windows
name=sagasim-$version
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/$name
mkdir -p "$root/licences" "$root/source"

x86_64-w64-mingw32-strip -o "$root/sagasim.exe" "$build/sagasim.exe"
x86_64-w64-mingw32-objdump -p "$root/sagasim.exe" >"$work/headers"
windows_own='advapi32|bcrypt|kernel32|msvcrt|ntdll|ole32|psapi|shell32|shlwapi|user32|winmm|ws2_32'
if sed -n 's/^.*DLL Name: //p' "$work/headers" | grep -ivxE "($windows_own)\.dll" >&2; then
    echo "error: sagasim.exe needs the DLLs above, which are not known to come with Windows" >&2
    exit 1
fi

for_notepad() { sed -e "s/@VERSION@/$version/g" -e 's/$/\r/'; }
for_notepad <"$here/read-me.txt" >"$root/READ ME.txt"

find docs scenes/games scenes/worlds experiments/examples experiments/sagasim.h tests/README.md \
    -type f ! -name '.*' ! -name '*.h5' -exec cp --parents -t "$root" {} +
find "$root/docs" "$root/tests" -name '*.md' | while read -r page; do
    sh "$here/manual.sh" <"$page" >"${page%.md}.html"
    rm "$page"
done
sh "$here/manual.sh" <README.md >"$root/Manual.html"

# Debian's notices name the general licences without quoting them, so those are added.
cp "$build"/libraries/licences/*.txt "$root/licences"
cp LICENSE "$root/licences/sagasim.txt"
cp /usr/share/doc/libz-mingw-w64-dev/copyright "$root/licences/zlib.txt"
cp /usr/share/doc/mingw-w64-common/copyright "$root/licences/mingw-w64-runtime.txt"
cp /usr/share/doc/gcc-mingw-w64-base/copyright "$root/licences/gcc-runtime-and-its-exception.txt"
sed '/^#/,$d' /usr/share/mingw-w64/include/pthread.h >"$root/licences/winpthreads.txt"
for licence in LGPL-2 LGPL-2.1 GPL-2 GPL-3 Apache-2.0 CC0-1.0; do
    cp "/usr/share/common-licenses/$licence" "$root/licences/$licence.txt"
done

cp "$build"/libraries/sources/glib2.0/* "$root/source"
for_notepad <"$here/relinking.txt" >"$root/source/Relinking.txt"
tar -czf "$root/source/$name.tar.gz" --sort=name --owner=0 --group=0 --transform "s|^|$name/|S" \
    --exclude=__pycache__ --exclude='scenes/*.h5' --exclude='experiments/*.h5' \
    .ci .clang-format .clang-tidy .github .gitignore CHANGELOG.md LICENSE Makefile README.md action.yml \
    analysis docs experiments model packaging scenes sim tests

(cd "$work" && zip -q -r -X packed.zip "$name")
mv "$work/packed.zip" "$3.part"
mv "$3.part" "$3"
echo "Made $3"
