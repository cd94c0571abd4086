#!/bin/sh
# run.sh FOLDER SECONDS [TARGET...]: fuzzes each in turn with FOLDER/fuzzer. The corpus is kept, so
# the next run carries on. $FUZZ_FLAGS has more flags for libFuzzer.
set -eu
folder=$1 seconds=$2
shift 2
[ $# -gt 0 ] || set -- osl conv speechless mud jam ink dendry yarn javascript manifest chooser csv
# GLib's own allocator would hide leaks and overruns.
export G_SLICE=always-malloc UBSAN_OPTIONS=print_stacktrace=1
status=0
for target; do
    work=$folder/runs/$target
    "$folder/fuzzer" --target="$target" --seeds="$work/corpus"
    sh tests/fuzz/words.sh "$target" >"$work/words"
    if "$folder/fuzzer" --target="$target" -dict="$work/words" \
        -max_total_time="$seconds" -max_len=8192 -timeout=20 -malloc_limit_mb=512 \
        -mutate_depth=2 -entropic_scale_per_exec_time=1 -artifact_prefix="$work/" -print_final_stats=1 \
        ${FUZZ_FLAGS:-} "$work/corpus" >"$work/log" 2>&1; then
        echo "$target: $(grep '^Done' "$work/log")"
    else
        echo "$target: FAILED; see $work/log"
        grep -E '^(FAULT|SUMMARY)|Test unit written' "$work/log" || true
        status=1
    fi
done
exit $status
