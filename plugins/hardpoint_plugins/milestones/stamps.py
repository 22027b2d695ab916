"""When each milestone with a condition was reached. Peers merge theirs, and the earlier stamp wins."""

import hashlib
from collections.abc import Iterable

import msgspec

MOST_STAMPS = 3_000
"""They must fit in one packet. Only reloads that rename entries can bring more."""
Pairs = list[tuple[int, float]]


class Stamps:
    """Each is kept under a hash of its name, whether or not this peer's tables have that name."""

    def __init__(self) -> None:
        self._times: dict[int, float] = {}
        self._digest: bytes | None = None

    def of(self, name: str) -> float | None:
        return self._times.get(key_of(name))

    def add(self, name: str, time: float) -> None:
        self.merge([(key_of(name), time)])

    def merge(self, pairs: Iterable[tuple[int, float]]) -> bool:
        """True if any was news."""
        news = {key: time for key, time in pairs if key not in self._times or time < self._times[key]}
        if news:
            self._times, self._digest = self._times | news, None
            if len(self._times) > MOST_STAMPS:
                self._times = dict(self.pairs()[-MOST_STAMPS:])
        return bool(news)

    def clear(self) -> None:
        self._times, self._digest = {}, None

    def pairs(self) -> Pairs:
        """In the order that they were reached."""
        return sorted(self._times.items(), key=lambda pair: pair[1])

    def in_order(self, names: Iterable[str]) -> list[tuple[float, str]]:
        """Those of `names` that have a stamp."""
        named = {key_of(name): name for name in names} if self._times else {}
        return [(time, named[key]) for key, time in self.pairs() if key in named]

    def digest(self) -> bytes:
        if self._digest is None:
            self._digest = hashlib.blake2s(msgspec.msgpack.encode(sorted(self._times.items())), digest_size=4).digest()
        return self._digest


def key_of(name: str) -> int:
    """Small enough to be plain data."""
    return int.from_bytes(hashlib.blake2s(name.encode(), digest_size=6).digest())
