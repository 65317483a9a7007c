"""What a module leaves behind in the guest's kernel."""

import re
import time

from tools.guest.guest import Guest

_VALIDATE = 'for cache in /sys/kernel/slab/*; do [ -L "$cache" ] || echo 1 >"$cache/validate"; done'
_LIST_ALLOCATIONS = "/busybox/cat /sys/kernel/debug/slab/*/alloc_traces /proc/vmallocinfo"

# The kernel has no name for an address in a module that has gone.
_NAMELESS_CALLER = re.compile(r"0xffffffff[c-f][0-9a-f]{7}\b(?!-)")
# An entry is a line, and for a slab the call stack under it.
_ENTRY = re.compile(r"(?m)^ *\d.*\n(?: {8}\S.*\n)*")

_ATTEMPTS = 3


def validate_slabs(guest: Guest) -> None:
    """The kernel checks every red zone and every freed object, and logs what is wrong."""
    guest.run(_VALIDATE)


def leaks(guest: Guest) -> list[str]:
    """The live slab and vmalloc allocations that unloaded modules made."""
    for _ in range(_ATTEMPTS):
        entries = _ENTRY.findall(guest.run(_LIST_ALLOCATIONS).stdout)
        found = [entry for entry in entries if _NAMELESS_CALLER.search(entry)]
        if not found:
            break
        time.sleep(0.5)  # Some are freed only after a grace period.
    return found
