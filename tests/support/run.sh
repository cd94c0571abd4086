#!/bin/sh
# usage: run.sh JOBS PROGRAM...
# Runs cmocka programs side by side, prints each one's output whole, and adds up their counts.
set -eu
jobs=$1
shift

# The programs share the processors, so a thread that spun while it waited for another would keep
# that one from running.
export OMP_WAIT_POLICY=passive

# A test that hides a program empties the PATH, and must not then find it in Homebrew's folders.
export SAGASIM_ONLY_PATH=1

# The longest go first, so that none is left to run alone at the end.
longest_first() {
    longest='/test_(stories|strangers|trace|long_runs|proof|reach|generated[a-z_]*)$'
    printf '%s\n' "$@" | grep -E "$longest" || true
    printf '%s\n' "$@" | grep -vE "$longest" || true
}

# A program that hangs is stopped, so that the others' results still arrive.
longest_first "$@" |
    xargs -P "$jobs" -I {} sh -c 'timeout 1800 "$1" >"$1.log" 2>&1; echo $? >"$1.status"' sh {}

for program in "$@"; do
    echo "== ${program##*/}"
    cat "$program.log"
    echo "[  EXITED  ] $(cat "$program.status")"
done | awk '
    function count() { match($0, /[0-9]+ test\(s\)/); return substr($0, RSTART, RLENGTH) + 0 }
    /^== test_/ { program = $2; failed_here = ran_here = 0 }
    /^\[  PASSED  \].* test\(s\)/ { passed += count(); ran_here += count() }
    /^\[  SKIPPED \].* test\(s\)/ { skipped += count(); ran_here += count() }
    /^\[  FAILED  \].* test\(s\)/ { failed_here += count() }
    /^\[  EXITED  \]/ {
        # A crash or a leak is a failure that cmocka did not count, and so is running nothing.
        if (!failed_here && ($4 != 0 || !ran_here)) {
            print program " ended with status " $4 " after " ran_here " tests"
            failed_here = 1
        }
        if (failed_here) failing = failing " " program
        failed += failed_here
        next
    }
    !/^\[( RUN      |==========)\]/ { print }
    END {
        if (failed) print "Failing:" failing
        printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
        exit failed > 0
    }'
