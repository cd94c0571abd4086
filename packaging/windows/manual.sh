#!/bin/sh
# usage: manual.sh < PAGE.md > PAGE.html
# Turns a page of the manual into HTML, since Windows has nothing that shows Markdown. Headings get
# the anchors that GitHub would give them, which the links between pages rely on.
set -eu
body=$(cmark-gfm --extension table)
title=$(printf '%s\n' "$body" | sed -n '/^<h1>/{s/<[^>]*>//g;p;q;}')
cat <<END
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>$title</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem; }
img { max-width: 100%; }
pre { background: #f3f3f3; padding: .75rem; overflow-x: auto; }
code { font: 14px/1.4 Consolas, monospace; }
table { border-collapse: collapse; }
th, td { border: 1px solid #ccc; padding: .25rem .6rem; text-align: left; vertical-align: top; }
</style>
END
printf '%s\n' "$body" |
    sed -E -e 's/(href="[^":#]*)\.md(["#])/\1.html\2/g' -e 's|href="LICENSE"|href="licences/sagasim.txt"|' |
    LC_ALL=C awk '/^<h[1-6]>/ {
        anchor = tolower($0)
        gsub(/<[^>]*>|&[a-z]+;|[^a-z0-9 _-]/, "", anchor)
        gsub(/ /, "-", anchor)
        $0 = substr($0, 1, 3) " id=\"" anchor "\"" substr($0, 4)
    } 1'
