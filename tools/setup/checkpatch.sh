#!/bin/bash
# Usage: checkpatch.sh SERIES DIRECTORY
# Unpacks checkpatch.pl and its word lists from Debian's kernel source into DIRECTORY/checkpatch.
set -euo pipefail
. "$(dirname "$0")/apt.sh"

source=linux-source-$1
use_apt "$2/apt"
mkdir -p "$2/checkpatch"
cd "$2/checkpatch"

echo "Unpacking checkpatch from $source into $PWD"
contents "$source" | tar --extract --to-stdout "./usr/src/$source.tar.xz" |
    xz --decompress --threads=0 |
    tar --extract --no-same-owner --touch --strip-components=2 \
        "$source"/scripts/{checkpatch.pl,spelling.txt,const_structs.checkpatch}
