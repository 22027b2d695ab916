"""`net.share_deaths`: a unit that is destroyed on one peer is destroyed on all.

A name can live many times, so its entry's rank is twice its deaths, and one more once it has been spawned again.
Counting, unlike timing, makes one death of a unit that each peer destroys for itself.
"""

import msgspec

from hardpoint import PluginHandle
from hardpoint_plugins.commander.ledger import Key, LedgerEntry
from hardpoint_plugins.commander.replica import ValueReplica
from hardpoint_plugins.net import Network
from hardpoint_plugins.world import Tell, UnitDestroyed, UnitSpawned, UnitSpec, World, facts

MOST_DEATHS = 10_000
NEW_FOR = 3.0
"""For so long after its start, what a host spawns is the mission's past."""
BENEFIT_OF_DOUBT = 1.0
"""A dead name that is new to this host may be in its next life, which the others will soon say."""
_decode_blame = msgspec.msgpack.Decoder(tuple[str | None, str | None, str | None]).decode


def _check(entry: LedgerEntry) -> None:
    _decode_blame(entry.value)
    if len(entry.key) != 1 or entry.rank < 2:
        raise ValueError("not a death")


class SharedDeaths:
    def __init__(self, hp: PluginHandle, network: Network, tell: Tell) -> None:
        self._replica = ValueReplica(hp, network, "deaths", MOST_DEATHS, _check, self._changed)
        self._hp, self._network, self._tell = hp, network, tell
        self._world: World = hp.use("world")
        self._mirrored = set(filter(self._world.is_mirrored, self._world.names()))
        """Kept here, since the world cannot say it of a unit that has died."""
        self._counted: dict[str, int] = {}
        """How many of each name's deaths this host has been through."""
        self._due: dict[str, float] = {}
        self._echoes: set[str] = set()
        self._returning: list[UnitSpec] = []
        hp.on("unit_destroyed", self._destroyed)
        hp.on("unit_spawned", self._spawned)
        hp.on("round_started", lambda event: self._replica.forget_all())

    def tick(self) -> None:
        self._replica.tick()
        returning, self._returning = self._returning, []
        for spec in returning:
            self._world.spawn(spec)
        for name in [name for name, at in self._due.items() if at <= self._hp.now()]:
            del self._due[name]
            self._settle(name)

    @property
    def _new(self) -> bool:
        return self._hp.uptime() < NEW_FOR or bool(self._network.catching_up)

    def _changed(self, key: Key, old: LedgerEntry | None, new: LedgerEntry | None) -> None:
        if new:
            self._due[key[0]] = 0
        else:
            self._counted.pop(key[0], None)

    def _settle(self, name: str) -> None:
        entry, counted = self._replica.get((name,)), self._counted.get(name, 0)
        if entry is None or entry.rank // 2 <= counted or self._world.is_mirrored(name):
            return
        deaths, lives_again = divmod(entry.rank, 2)
        spec = self._world.spawned_as(name)
        if lives_again:
            self._counted[name] = deaths
            # This host missed the death. Its mods still hear of it, and have a frame to spawn the unit their own way.
            if spec and not (self._new or spec.seat or spec.player):
                self._destroy(name, entry)
                self._returning.append(spec)
        elif spec:
            self._counted[name] = counted + 1 if self._new else deaths
            self._destroy(name, entry)

    def _destroy(self, name: str, entry: LedgerEntry) -> None:
        self._echoes.add(name)
        self._tell(facts.Gone(name, "destroyed", *_decode_blame(entry.value)))

    def _destroyed(self, event: UnitDestroyed) -> None:
        name = event.unit
        if name in self._mirrored:
            self._mirrored.remove(name)
        elif name in self._echoes:
            self._echoes.remove(name)
        elif event.reason == "destroyed":
            self._counted[name] = deaths = self._counted.get(name, 0) + 1
            entry = self._replica.get((name,))
            if entry is None or entry.rank < 2 * deaths:
                self._replica.write(
                    (name,), msgspec.msgpack.encode((event.by, event.weapon, event.by_player)), 2 * deaths
                )

    def _spawned(self, event: UnitSpawned) -> None:
        name = event.unit
        if self._world.is_mirrored(name):
            self._mirrored.add(name)
            return
        entry = self._replica.get((name,))
        if entry is None:
            return
        deaths, lives_again = divmod(entry.rank, 2)
        counted = self._counted.get(name, 0)
        if lives_again:
            self._counted[name] = deaths
        elif counted >= deaths or (counted and not self._new):
            self._counted[name] = deaths
            self._replica.write((name,), entry.value, entry.rank + 1)
        elif self._new:
            self._settle(name)
        else:
            self._due[name] = self._hp.now() + BENEFIT_OF_DOUBT
