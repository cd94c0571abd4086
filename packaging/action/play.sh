#!/bin/bash
# The action's work: plays GAME with the program SAGASIM, writes its report in FOLDER, compares it
# with the base, and adds all that to GITHUB_STEP_SUMMARY. GAMES, BASE and PULL_REQUEST_BASE may be
# empty. It fails for an error, an expectation that is not met, or content that is newly unreachable.
set -uo pipefail
: "${GAME:?names the game}"
summary=$GITHUB_STEP_SUMMARY
said=$(mktemp)
changes=$(mktemp)
failed=0
games=()
[ -z "${GAMES:-}" ] || games=("--games=$GAMES")

# A line of the game's text must not be taken for an order to the runner.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
trap 'echo "::$token::"; rm -f "$said" "$changes"' EXIT

# Adds a heading and what the last command said. Indented, none of it is read as Markdown, and the
# summary, which GitHub limits to a megabyte, takes only its start and its end.
tell() {
    cat "$said"
    printf '\n### %s\n\n' "$1" >>"$summary"
    awk '{ line[NR] = $0 } END {
        for (i = 1; i <= NR; i++)
            if (i <= 150 || i > NR - 150) print "    " line[i]
            else if (i == 151) print "    ..."
    }' "$said" >>"$summary"
}

# What is checked out for a pull request is its merge into the base, and the merge's first parent
# may be newer than the base that the event names.
find_base() {
    if [ -n "${BASE:-}" ]; then
        echo "$BASE"
    elif [[ ${GITHUB_REF:-} == refs/pull/*/merge && $(git rev-parse HEAD) == "${GITHUB_SHA:-}" ]]; then
        git cat-file commit HEAD | awk '$1 == "parent" && !found++ { print $2 }'
    else
        echo "${PULL_REQUEST_BASE:-}"
    fi
}

# A checkout has one commit unless more were asked for.
commit_of() {
    git rev-parse --quiet --verify --end-of-options "$1^{commit}" ||
        { git fetch --quiet --no-tags --depth=1 -- origin "$1" && git rev-parse FETCH_HEAD; }
}

"$SAGASIM" run "${games[@]}" --output="$FOLDER/results.h5" --junit="$FOLDER/expectations.xml" \
    -- "$GAME" >"$said" 2>&1
case $? in
0) tell "The game" ;;
1) tell "An expectation was not met"; failed=1 ;;
*) tell "The game could not be played"; exit 1 ;;
esac

"$SAGASIM" report --output="$FOLDER/report.html" -- "$FOLDER/results.h5" >"$said" 2>&1 || failed=1
sed -i.bak '/^Open .* in a browser/d' "$said" && rm "$said.bak"
[ -s "$said" ] || echo "Nothing stands out." >"$said"
tell "Findings, from report.html in this run's artifacts"

base=$(find_base)
[ -n "$base" ] || exit "$failed"
if ! commit=$(commit_of "$base" 2>"$said"); then
    tell "The base could not be fetched"
    exit 1
fi

# The game plays as it is now, so bad input can only be the base's: the pull request adds the game,
# or mends one that was broken. Changes fail nothing, since most edits are meant to make some.
"$SAGASIM" compare "${games[@]}" --git="$commit" --markdown --output="$FOLDER/changes.html" \
    -- "$GAME" >"$changes" 2>"$said"
case $? in
0 | 1) { echo; cat "$changes"; } | tee -a "$summary" ;;
2) tell "The base has no game to compare with"; exit "$failed" ;;
*) tell "The comparison failed"; exit 1 ;;
esac

"$SAGASIM" check --git="$commit" -- "$GAME" >"$said" 2>&1
case $? in
0) ;;
1) tell "Content is newly unreachable"; failed=1 ;;
*) tell "The check for unreachable content failed"; failed=1 ;;
esac
exit "$failed"
