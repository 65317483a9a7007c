"""What a module leaves behind in the guest's kernel."""

import re
import time

from tools.guest.guest import Guest

_VALIDATE = 'for cache in /sys/kernel/slab/*; do [ -L "$cache" ] || echo 1 >"$cache/validate"; done'
_LIST_ALLOCATIONS = "/busybox/cat /sys/kernel/debug/slab/*/alloc_traces /proc/vmallocinfo"

# The kernel has no name for an address in a module that has gone.
_NAMELESS_CALLER = re.compile(r" 0xffffffff[c-f][0-9a-f]{7}\b")
# The indented lines under a slab's entry, or a line of vmallocinfo, which names one caller.
_STACK = re.compile(r"(?m)(?:^ {8}\S.*\n)+|^0x.*\n")
# The kernel's own tables of ids, addresses and objects' owners grow on anyone's behalf, and stay.
_SHARED_TABLE = re.compile(
    r"radix_tree_(node_alloc|preload)|mas_alloc_nodes|alloc_vmap_area"
    r"|alloc_slab_obj_exts|memcg_alloc_slab_cgroups"
)

_ATTEMPTS = 3


def validate_slabs(guest: Guest) -> None:
    """The kernel checks every red zone and every freed object, and logs what is wrong."""
    guest.run(_VALIDATE)


def sanitizers_are_on(guest: Guest) -> bool:
    """Lockdep and the DMA checks each turn themselves off when they run out of room."""
    locks = re.search(r"debug_locks: +1\b", guest.read("/proc/lockdep_stats"))
    return bool(locks) and guest.read("/sys/kernel/debug/dma-api/disabled") == "N\n"


class LeakCheck:
    """Finds the slab and vmalloc allocations that outlive the module that made them.

    Make it before the module is loaded. It sets aside what the guest's own modules allocated in
    their start-up code, which has gone too.
    """

    def __init__(self, guest: Guest) -> None:
        self._guest = guest
        self._earlier = set(self._orphans())

    def leaks(self) -> list[str]:
        """The call stack of each. The module must have been unloaded."""
        for _ in range(_ATTEMPTS):
            # Cached directory entries keep the module's files in sysfs alive.
            self._guest.write("/proc/sys/vm/drop_caches", "2")
            found = [stack for stack in self._orphans() if stack not in self._earlier]
            if not found:
                break
            time.sleep(0.5)  # Some are freed only after a grace period.
        return found

    def _orphans(self) -> list[str]:
        stacks = _STACK.findall(self._guest.run(_LIST_ALLOCATIONS).stdout)
        return [s for s in stacks if _NAMELESS_CALLER.search(s) and not _SHARED_TABLE.search(s)]
