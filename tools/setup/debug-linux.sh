#!/bin/bash
# Usage: debug-linux.sh SERIES DIRECTORY
# Builds Debian 12's source of a series with the options of debug-linux.config. DIRECTORY/debug
# then has what linux.sh makes of a stock kernel.
set -euo pipefail
. "$(dirname "$0")/apt.sh"

options=$(realpath "$(dirname "$0")/debug-linux.config")
use_apt "$2/apt"
mkdir -p "$2/debug/modules"
cd "$2/debug"

if [ ! -d headers ]; then
    echo "Unpacking the source of Linux $1 into $PWD"
    contents "linux-source-$1" | tar --extract --to-stdout "./usr/src/linux-source-$1.tar.xz" |
        tar --extract --xz --no-same-owner
    mv "linux-source-$1" headers
fi

cd headers
make --silent tinyconfig >/dev/null
scripts/kconfig/merge_config.sh -m .config "$options" >/dev/null
make --silent olddefconfig

# Kconfig drops an option in silence if one that it depends on is off.
if grep ^CONFIG_ "$options" | grep --fixed-strings --line-regexp --invert-match --file .config >&2; then
    echo "This kernel does not take the options above" >&2
    exit 1
fi

echo "Building the debug kernel, which takes some minutes"
make --silent bzImage modules
cp arch/x86/boot/bzImage ../vmlinuz
