#!/bin/sh
# Prints the C source of EMBEDDED_FILES (scenes/embedded.h) for the folders named as arguments.
set -eu
echo '#include "scenes/embedded.h"'
echo 'const EmbeddedFile EMBEDDED_FILES[] = {'
find "$@" -type f ! -name '.*' ! -name '*.h5' | LC_ALL=C sort | while read -r file; do
    echo "{\"${file#scenes/}\", \"\""
    od -An -v -to1 "$file" | sed -e 's/  */\\/g' -e 's/\\$//' -e 's/.*/"&"/'
    echo '},'
done
echo '{0, 0}};'
