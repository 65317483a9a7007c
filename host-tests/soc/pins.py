"""A model's inputs, and streams of beats into and out of it."""

from collections import deque


class Pins:
    """Writes only what changes, since each write is slow."""

    def __init__(self, scope):
        self.scope = scope
        self._driven = {}

    def __getitem__(self, name):
        return int(getattr(self.scope, name).value)

    def drive(self, **values):
        for name, value in values.items():
            if self._driven.get(name) != value:
                self._driven[name] = value
                getattr(self.scope, name).setimmediatevalue(int(value))


class Stream:
    """Each cycle has a call of `drive` before the clock's edge, and then one of `sample`."""

    def __init__(self, pins, prefix):
        self.pins, self.prefix = pins, prefix
        self.beats = deque()
        self.willing = False

    def reset(self):
        self.beats.clear()
        self.willing = False
        self.drive(False)


class Feed(Stream):
    def send(self, beats):
        self.beats += (beat | {"last": beat is beats[-1]} for beat in beats)

    def drive(self, willing):
        self.willing |= willing and bool(self.beats)
        beat = self.beats[0] if self.willing else {}
        self.pins.drive(**{self.prefix + k: v for k, v in (beat | {"valid": self.willing}).items()})

    def sample(self):
        if self.willing and self.pins[self.prefix + "ready"]:
            self.beats.popleft()
            self.willing = False


class Drain(Stream):
    """Vendors' cores allow no gap within a packet."""

    def __init__(self, pins, prefix, fields, take):
        super().__init__(pins, prefix)
        self.fields, self.take = fields, take

    def drive(self, willing):
        self.willing = willing
        self.pins.drive(**{self.prefix + "ready": willing})

    def sample(self):
        if not self.pins[self.prefix + "valid"]:
            assert not self.beats, "a gap within a packet"
        elif self.willing:
            self.beats.append({name: self.pins[self.prefix + name] for name in self.fields})
            if self.pins[self.prefix + "last"]:
                self.take(list(self.beats))
                self.beats.clear()
