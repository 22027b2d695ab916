"""Takes the host's vital signs in the frame, for the worker's `/health` and `/metrics`."""

import time
from bisect import bisect_left
from collections import Counter

from hardpoint import ModInfo, ModReloaded, PluginHandle
from hardpoint_plugins.console.protocol import FRAME_BUCKETS, ModVitals, Vitals
from hardpoint_plugins.world import WorldAccess

SECONDS_BETWEEN_VITALS = 0.5


class VitalsFeed:
    def __init__(self, hp: PluginHandle, world: WorldAccess) -> None:
        self._hp = hp
        self._admin = hp.admin
        self._source_status = world.source_status
        self._frames = [0] * len(FRAME_BUCKETS)
        self._frame_seconds = self._due = 0.0
        self._reloads: Counter[str] = Counter()
        hp.on("mod_reloaded", self._count_reload)

    def beat(self) -> Vitals | None:
        """Call it once a frame. It gives the vitals when they are due."""
        if seconds := self._admin.frame_seconds:
            self._frames[bisect_left(FRAME_BUCKETS, seconds)] += 1
            self._frame_seconds += seconds
        if (now := time.monotonic()) < self._due:
            return None
        self._due = now + SECONDS_BETWEEN_VITALS
        return Vitals(
            tick_seconds=self._hp.tick_seconds / (self._admin.speed or 1),
            frames=list(self._frames),
            frame_seconds=self._frame_seconds,
            mods=[self._of_mod(mod) for mod in self._admin.mods()],
            units=len(self._hp.use("world").names()),
            peers=len(self._hp.use("net").peers()),
            seconds_since_save=self._admin.seconds_since_save(),
            source=self._source_status(),
            crashes=self._admin.crashes(),
        )

    def hurry(self) -> None:
        """Make the vitals due at the next beat."""
        self._due = 0.0

    def _count_reload(self, event: ModReloaded) -> None:
        self._reloads[event.mod] += 1

    def _of_mod(self, mod: ModInfo) -> ModVitals:
        problem = mod.waits_for or (mod.error.message if mod.error else "")
        return ModVitals(mod.id, mod.status, problem, mod.seconds, mod.memory_bytes, mod.errors, self._reloads[mod.id])
