"""The drop-ins, under the real systemd, on a service that opens the card."""

import pytest

from curvecard import paths
from tools.guest.guest import NODE, SERIES

pytestmark = pytest.mark.long

UNITS = "/run/systemd/system"
SERVICE = """
[Unit]
DefaultDependencies=no
SuccessAction=exit-force
[Service]
Type=oneshot
PrivateDevices={private}
ExecStart=/bin/sh -c 'for node in {nodes}; do (exec 3<$$node) && echo $$node; done >/tmp/opened; :'
"""
OTHER = "/dev/kmsg"


# The debug kernel has no namespaces or control groups.
@pytest.mark.parametrize("shared_guest", SERIES, indirect=True)
@pytest.mark.parametrize(
    ("drop_in", "private", "opened"),
    [
        ("systemd.conf", "no", [NODE, OTHER]),
        ("systemd.conf", "yes", []),
        ("systemd-private-devices.conf", "yes", [NODE]),
    ],
)
def test_a_service_reaches_the_card_and_no_more_than_before(guest, drop_in, private, opened):
    guest.run(f"mkdir -p {UNITS}/probe.service.d && rm -f /tmp/opened")
    guest.write(f"{UNITS}/probe.service", SERVICE.format(private=private, nodes=f"{NODE} {OTHER}"))
    text = (paths.ROOT / "packaging" / drop_in).read_text()
    guest.write(f"{UNITS}/probe.service.d/curvecard.conf", text)
    # As in a container: the guest's own first process stays.
    start = (
        f"cp -r {UNITS} /tmp/units && mount -t tmpfs run /run && mkdir /run/systemd && "
        f"mv /tmp/units {UNITS} && mount -t cgroup2 cgroup /sys/fs/cgroup && "
        "container=test exec /usr/lib/systemd/systemd --unit=probe.service --log-target=null"
    )
    guest.run(["unshare", "--pid", "--fork", "--mount-proc", "--cgroup", "sh", "-c", start], 300)
    assert guest.read("/tmp/opened").split() == opened
