#!/bin/sh
# run.sh FOLDER SECONDS [TARGET...]: fuzzes each with FOLDER/fuzzer, $JOBS of them side by side.
# The corpus is kept, so the next run carries on. $FUZZ_FLAGS has more flags for libFuzzer.
set -eu
folder=$1 seconds=$2
shift 2
[ $# -gt 0 ] || set -- osl conv speechless mud jam ink dendry yarn javascript manifest chooser csv
if [ $# -gt 1 ]; then
    printf '%s\n' "$@" |
        xargs -n 1 -P "${JOBS:-$(getconf _NPROCESSORS_ONLN)}" sh "$0" "$folder" "$seconds" || exit 1
    exit 0
fi

target=$1
work=$folder/runs/$target
# GLib's own allocator would hide leaks and overruns.
export G_SLICE=always-malloc UBSAN_OPTIONS=print_stacktrace=1

# Fuzzes for so many seconds, or up to a fault.
fuzz() {
    "$folder/fuzzer" --target="$target" -dict="$work/words" \
        -max_total_time="$1" -max_len=8192 -timeout=20 -malloc_limit_mb=512 \
        -mutate_depth=2 -entropic_scale_per_exec_time=1 -artifact_prefix="$work/" \
        -print_final_stats=1 ${FUZZ_FLAGS:-} "$work/corpus" >"$work/log" 2>&1
}

# Keeps the input that failed beside its log. libFuzzer names it by its hash, so it is kept once. It
# must leave the corpus, or every later start would stop at it.
keep_fault() {
    input=$(sed -n 's/.*Test unit written to //p' "$work/log" | tail -n 1)
    [ -f "$input" ] || return 1
    find "$work/corpus" -type f -size "$(($(wc -c <"$input")))c" -exec cmp -s "$input" {} \; -delete
    cp "$work/log" "$work/faults/${input##*/}.log"
    mv "$input" "$work/faults/"
}

# One entry for each kind of fault, with its number of inputs and the smallest of them.
list_faults() {
    for name in $(ls -Sr "$work/faults" | grep -v '\.log$'); do
        kind=$(grep -aE -m 1 '^(FAULT|SUMMARY)|(CRITICAL|WARNING|ERROR) \*\*|^ERROR:' \
            "$work/faults/$name.log" | sed -E 's/.*\*\*: [0-9:.]+ //; s/[0-9]+ (byte|alloc)/N \1/g')
        printf '%s\t%s\n' "$work/faults/$name" "$kind"
    done | awk -F '\t' '!count[$2]++ { smallest[$2] = $1 } END {
        for (kind in count) printf "  %s\n    %d, such as %s\n", kind, count[kind], smallest[kind] }'
}

"$folder/fuzzer" --target="$target" --seeds="$work/corpus"
sh tests/fuzz/words.sh "$target" >"$work/words"
# What failed last time is tried again with the corpus.
mkdir -p "$work/faults"
rm -f "$work"/faults/*.log
find "$work/faults" -type f -exec mv {} "$work/corpus/" \;

end=$(($(date +%s) + seconds)) left=$seconds runs=0 trouble=
while [ "$left" -gt 0 ]; do
    if fuzz "$left"; then
        left=0
    elif keep_fault; then
        left=$((end - $(date +%s)))
    else
        left=0 trouble="  it failed and named no input; see $work/log"
    fi
    ran=$(sed -n 's/^stat::number_of_executed_units: *//p' "$work/log" | tail -n 1)
    runs=$((runs + ${ran:-0}))
done

# The report is one write, so that those of targets side by side do not mix.
faults=$(list_faults && printf '%s' "$trouble")
if [ -z "$faults" ]; then
    echo "$target: $runs inputs, $(sed -n "s/^$target: //p" "$work/log"), no fault"
else
    printf '%s: %s inputs, FAILED\n%s\n' "$target" "$runs" "$faults"
    exit 1
fi
