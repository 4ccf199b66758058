#!/usr/bin/env bash
# Installs this grader as ROOT/bin/kata. Usage: install.sh ROOT [FLAGS FOR CARGO]
# It takes the ready binary if there is one, it has the right hash, and it runs here. Otherwise it builds the source.
set -euo pipefail
grader=$(cd "$(dirname "$0")" && pwd)
ready="$grader/ready"
root=$1
shift
mkdir -p "$root/bin"
work=$(mktemp -d "$root/kata-install.XXXXXX")
trap 'rm -rf "$work"' EXIT

get_ready_binary() {
    if [[ -f "$ready/url" ]]; then
        curl --fail --silent --show-error --location --max-time 120 --output "$work/kata" --url "$(cat "$ready/url")"
    else
        cp "$ready/kata" "$work/kata"
    fi
}

build_source() {
    echo "Building kata from its source, since $1."
    cargo install --locked --force --no-default-features --path "$grader" --root "$root" --target-dir "$work" "${@:2}"
}

if [[ ! -f "$ready/sha256" ]]; then
    build_source "there is no ready binary" "$@"
elif ! get_ready_binary; then
    build_source "the ready binary is not there" "$@"
elif [[ "$(sha256sum <"$work/kata")" != "$(cat "$ready/sha256") "* ]]; then
    build_source "the ready binary has the wrong hash" "$@"
elif ! { chmod 755 "$work/kata" && "$work/kata" --version; }; then
    build_source "the ready binary does not run on this system" "$@"
else
    mv -f "$work/kata" "$root/bin/kata"
fi
