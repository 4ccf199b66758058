#!/usr/bin/env bash
# Installs kata {{ version }} and all that it needs, so that grading needs no network.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
home=${KATA_HOME:-/opt/kata}
umask 022
mkdir -p "$home/rust" "$home/bin"

if ! command -v cc >/dev/null || ! command -v curl >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y build-essential curl ca-certificates
fi
if [[ "$(rustc --version 2>/dev/null)" != "rustc {{ rust }}."* ]]; then
    curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal --default-toolchain {{ rust }}
    export PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH" RUSTUP_TOOLCHAIN={{ rust }}
fi
{%- for component in components %}
cargo {{ "fmt" if component == "rustfmt" else component }} --version || rustup component add {{ component }}
{%- endfor %}
# Student code is compiled by an unprivileged user, who can't run a toolchain in root's home.
sysroot=$(rustc --print sysroot)
cp -al "$sysroot/bin" "$sysroot/lib" "$home/rust" 2>/dev/null || cp -a --remove-destination "$sysroot/bin" "$sysroot/lib" "$home/rust"
unset LD_LIBRARY_PATH
export PATH="$home/rust/bin:$PATH" KATA_CACHE="$home/cache" KATA_SANDBOX_USER=65534:65534 KATA_NO_SANDBOX=1

if [[ "$("$home/bin/kata" --version 2>/dev/null)" != "kata {{ version }}" ]]; then
    # One job at a time, to stay within the platform's memory.
    bash "$source/grader/install.sh" "$home" --jobs 1
fi
# A ready binary may have solutions built in.
chmod 700 "$source" "$home/bin/kata"
{%- if has_reference %}
# Grading the reference fills the cache, with the kata's crates too, and fails the image if it does not get full marks.
"$home/bin/kata" check "$source/course/"{{ trial }} --course "$source/course" {{ arguments }}
{%- else %}
# Grading the skeleton fills the cache, with the kata's crates too. Exit code 1 only says that it loses points.
"$home/bin/kata" check "$source/course/"{{ trial }} --course "$source/course" {{ arguments }} || (($? == 1))
{%- endif %}
