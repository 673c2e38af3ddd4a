#!/usr/bin/env bash
# Measures what messenger adds to a user's build, and prints a Markdown table.
#
# Usage: build-times.sh [ROUNDS]
# Each figure is the best of ROUNDS (default 3). Everything is built in a temporary directory.
set -euo pipefail
shopt -s inherit_errexit

rounds=${1:-3}
[[ $rounds =~ ^[1-9][0-9]*$ ]] || { echo "usage: $0 [ROUNDS]" >&2; exit 2; }
library=$(cd "$(dirname "${BASH_SOURCE[0]}")/../messenger" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# No cache may shorten a build.
export CARGO_TARGET_DIR=$scratch/target CARGO_INCREMENTAL=0 RUSTC_WRAPPER=

# new_crate DIRECTORY, with the rest of its manifest on stdin.
new_crate() {
    mkdir -p "$1/src"
    touch "$1/src/lib.rs"
    { printf '[package]\nname = "%s"\nedition = "2024"\n' "${1##*/}"; cat; } >"$1/Cargo.toml"
}

# Prints a dependency line with the version and the features that messenger gets of this crate.
as_messenger_uses() {
    local name version features
    read -r name version features < <(
        cd user && cargo tree --quiet --package "$1" --depth 0 --format '{p} {f}'
    )
    features=${features:+\"${features//,/\", \"}\"}
    echo "$name = { version = \"=${version#v}\", default-features = false, features = [$features] }"
}

# Prints a program of COUNT messages and COUNT listeners, each with two handlers.
program() {
    local count=$1 index message
    echo 'pub use messenger::prelude::*;'
    for ((index = 0; index < count; index++)); do
        echo "#[derive(Message)] #[message(method = hear)] pub struct Event$index(pub u64);"
        echo "pub struct Listener$index(pub u64);"
        for message in "$index" $(((index + 1) % count)); do
            echo "#[handler] impl OnEvent$message for Listener$index {"
            echo "    fn hear(&mut self, event: &Event$message, _: &mut Context) { self.0 += event.0 }"
            echo "}"
        done
    done
}

# time_cargo CRATE COMMAND: prints how many milliseconds it took.
time_cargo() {
    local start=${EPOCHREALTIME/[.,]/}
    cargo "$2" --quiet --offline --manifest-path "$1/Cargo.toml"
    echo $(((${EPOCHREALTIME/[.,]/} - start) / 1000))
}

clean_build() {
    rm -rf "$CARGO_TARGET_DIR"
    time_cargo "$1" build
}

check_program() {
    program "$1" >user/src/lib.rs
    time_cargo user check
}

# race MEASURE CASE...: measures the cases in turn, and keeps each one's least time in `best`.
declare -A best
race() {
    local measure=$1 round case time
    shift
    for ((round = 0; round < rounds; round++)); do
        for case; do
            time=$("$measure" "$case")
            best[$case]=$((round == 0 || time < best[$case] ? time : best[$case]))
        done
    done
}

# print_row NAME MILLISECONDS BASELINE TARGET
print_row() {
    awk -v name="$1" -v time="$2" -v baseline="$3" -v target="$4" 'BEGIN {
        ratio = time / (baseline > 0 ? baseline : 1)
        verdict = ratio <= target ? "met" : "**missed**"
        printf "| %s | %d | %d | %.2f | %s | %s |\n", name, time, baseline, ratio, target, verdict
    }'
}

new_crate user <<EOF
[workspace]
[dependencies]
messenger = { path = "$library" }
EOF
cargo fetch --quiet --manifest-path user/Cargo.toml

# The baseline has the same shape, with nothing in it: a macro crate and a crate that uses it.
new_crate baseline <<EOF
[workspace]
[dependencies]
macros = { path = "macros" }
$(as_messenger_uses inventory)
EOF
new_crate baseline/macros <<EOF
[lib]
proc-macro = true
[dependencies]
$(for crate in syn quote proc-macro2; do as_messenger_uses "$crate"; done)
EOF
cargo fetch --quiet --manifest-path baseline/Cargo.toml

race clean_build baseline user
time_cargo user check >/dev/null # so that the checks below do not pay for the dependencies
race check_program 0 50 500

echo '| build | milliseconds | baseline | ratio | target | verdict |'
echo '|---|---|---|---|---|---|'
print_row 'clean, against syn, quote, proc-macro2 and inventory alone' \
    "${best[user]}" "${best[baseline]}" 2
# Linear growth is a ratio of 10; the rest of the target allows for noise in the smaller figure.
print_row 'check of 500 messages and 1,000 handlers, against 50 and 100, each less an empty check' \
    $((best[500] - best[0])) $((best[50] - best[0])) 12
