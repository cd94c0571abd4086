#!/bin/bash
# The action's first step. It installs what sagasim and the game need, and gives as outputs a folder
# for the report and the key that a build is cached under. Never run on GitHub.
set -euo pipefail
if [ "$RUNNER_OS" != Linux ]; then
    echo "::error::The sagasim action needs a Linux runner, such as ubuntu-latest"
    exit 1
fi

make -C "$GITHUB_ACTION_PATH" deps

if [ -n "$(find . -iname '*.ink' -print -quit)" ] && ! command -v inklecate inkjs-compiler; then
    npm install --prefix "$RUNNER_TEMP/sagasim-ink" --ignore-scripts inkjs@2.4.0
    echo "$RUNNER_TEMP/sagasim-ink/node_modules/.bin" >>"$GITHUB_PATH"
fi

# A build serves only the same source on the same system, whose libraries it is linked with.
cd "$GITHUB_ACTION_PATH"
key=$(find Makefile model scenes sim analysis experiments /etc/os-release -xtype f -print0 |
    LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)
{
    echo "key=sagasim-$RUNNER_ARCH-${key%% *}"
    echo "folder=$(mktemp -d "$RUNNER_TEMP/sagasim-report.XXXXXX")"
} >>"$GITHUB_OUTPUT"
