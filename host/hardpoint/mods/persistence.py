"""Decides when each persistent mod's state is taken for saving."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hardpoint.core.errors import BadValue, MissionError
from hardpoint.core.kernel import Kernel
from hardpoint.core.runner import Task
from hardpoint.handle import Memory
from hardpoint.mods.version import Version
from hardpoint.storage import rows
from hardpoint.storage.rows import Row

if TYPE_CHECKING:
    from hardpoint.storage.store import Store

SHORTEST_REAL_INTERVAL = 0.25
"""At full speed, mission time passes too quickly to go by alone."""
HEAD_START = 0.5
"""Copying and writing take time, so a save begins this long before it is due, or half an interval if that is less."""


class Persistence:
    def __init__(self, kernel: Kernel, folder: Path | None, interval: float) -> None:
        """With no `folder`, nothing is read or written."""
        self._saving: deque[tuple[Version, Iterator[None]]] = deque()
        """Each frame takes one step of the first."""
        self._kernel = kernel
        self._folder = folder
        self._interval = interval - min(HEAD_START, interval / 2)
        self._store: Store | None = None
        self._round_began = (time.monotonic(), 0.0)

    @property
    def active(self) -> bool:
        return self._store is not None

    def open(self) -> None:
        if self._store is None and self._folder is not None:
            from hardpoint.storage.store import Store

            self._store = Store(self._folder, self._warn)

    def recall(self, mod: str, memory: Memory) -> Memory:
        """`memory` with the state that was last saved, if there is any."""
        self.open()
        row = self._store.rows.get(mod) if self._store else None
        if row is None:
            return memory
        try:
            return Memory(rows.decode(row.data), memory.random, row.version, fresh=False)
        except (BadValue, ValueError, RecursionError) as error:
            raise MissionError(f"its saved state cannot be read ({error}), and is left as it is.") from None

    def save(self, mod: str, memory: Memory) -> None:
        if self._store:
            self._store.put(mod, Row(memory.version, rows.encode(memory.state)))

    def tend(self, running: Iterable[Version]) -> None:
        if self._saving:
            version, steps = self._saving[0]
            if not version.owner.alive or next(steps, self) is self:
                self._saving.popleft()
            return
        real, mission = time.monotonic(), self._kernel.clock.now
        real_passed, mission_passed = real - self._round_began[0], mission - self._round_began[1]
        if real_passed >= self._interval or (
            mission_passed >= self._interval and real_passed >= SHORTEST_REAL_INTERVAL
        ):
            self._round_began = (real, mission)
            due = [each for each in running if each.draft.manifest.persist and each.has_run_since_asked()]
            self._saving += [(version, self._save_running(version)) for version in due]

    def close(self) -> None:
        if self._store:
            self._store.close()
            self._store = None

    def _save_running(self, version: Version) -> Iterator[None]:
        assert self._store
        dropped: list[BadValue] = []
        try:
            number = version.state_version()
            data = yield from version.runtime.save_in_slices()
            if data is None:
                memory = version.memory(dropped)
                number, data = memory.version, rows.encode(memory.state)
            self._store.put(version.owner.id, Row(number, data))
            problem = f"{dropped[0]}. It is saved without that." if dropped else ""
        except BadValue as error:
            problem = f"{error}. It is not being saved."
        if problem and not version.warned_of_state:
            version.warned_of_state = True
            self._kernel.warn(version.owner, problem)

    def _warn(self, text: str) -> None:
        kernel = self._kernel
        kernel.inbox.append(Task(kernel.host, partial(kernel.warn, kernel.host, text)))
