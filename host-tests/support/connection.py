"""A client of the virtual card that speaks raw packets."""

import socket

from curvecard_abi import ABI
from support import records

TIMEOUT_SECONDS = 120


class Connection:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._unclaimed = []
        try:
            self.socket.settimeout(TIMEOUT_SECONDS)
            self.socket.connect(str(path))
        except OSError:
            self.socket.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.socket.close()

    def send(self, *jobs):
        """Sends the records as one packet."""
        self.socket.send(b"".join(jobs))

    def receive(self, count):
        """The next `count` results, in the order in which they come."""
        while len(self._unclaimed) < count:
            packet = self.socket.recv(ABI["max_packet_bytes"])
            if not packet:
                raise ConnectionResetError("the card closed the connection")
            self._unclaimed += records.parse_results(packet)
        results, self._unclaimed = self._unclaimed[:count], self._unclaimed[count:]
        return results

    def ask(self, job):
        self.send(job)
        return self.receive(1)[0]

    def card_info(self):
        return self.ask(records.identify()).card_info
