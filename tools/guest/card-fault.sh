#!/bin/sh
# Usage: card-fault NAME
# Asks the device process for a fault, and returns once that is in effect.
set -e
exec 3<>/dev/faults
printf '%s\n' "$*" >&3
read -r answer <&3
[ "$answer" = ok ] || { echo "card-fault: $answer" >&2; exit 1; }
