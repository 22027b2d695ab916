"""Decides when each mod's state is copied for saving."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hardpoint.core.errors import BadValue
from hardpoint.core.kernel import Kernel
from hardpoint.core.values.plain import TooBig
from hardpoint.state.memory import ModMemory, Row
from hardpoint.state.nodes import unkept_in
from hardpoint.storage.earlier import EarlierStates

if TYPE_CHECKING:
    from hardpoint.mods.version import Version
    from hardpoint.storage.store import Store

SHORTEST_REAL_INTERVAL = 0.25
"""At full speed, mission time passes too quickly to go by alone."""
HEAD_START = 0.5
"""Copying and writing take time, so a save begins this long before it is due, or half an interval if that is less."""
SMALL_BYTES, SMALL_STEPS = 2000, 2
"""A state that was this small is taken as each pass begins, so that the number of mods delays none of them."""
LARGE_BYTES = 256 * 1024
"""Copying a larger state for every checkpoint would take too much of each frame."""


class Persistence:
    def __init__(self, kernel: Kernel, folder: Path | None, interval: float) -> None:
        """With no `folder`, nothing is read or written."""
        self.keeps_all = False
        """Within a live game's round, a state is kept whether or not it persists."""
        self.leaves_to_checkpoints = False
        """Whether states reach the disk only through `put_together`."""
        self.interval = interval - min(HEAD_START, interval / 2)
        self._saving: deque[tuple[Version, Iterator[None]]] = deque()
        """Each frame takes one step of the first."""
        self._too_big: deque[tuple[Version, Iterator[None]]] = deque()
        """The same for states that were over the limit, so that the others do not wait for them."""
        self._unsaved: dict[str, tuple[float, bool]] = {}
        """Since when each mod's state could not be taken, and whether that is for its size."""
        self.earlier = EarlierStates(kernel, self.open)
        self._held_back: dict[str, tuple[ModMemory, Row | None]] | None = None
        self._has_had_a_frame = False
        self._kernel = kernel
        self._folder = folder
        self._store: Store | None = None
        self._pass_began = (time.monotonic(), 0.0)
        warnings = kernel.door.add(kernel.host, "storage_warnings", str, partial(kernel.warn, kernel.host))
        self.warn = partial(kernel.door.send, warnings)
        """Safe from any thread."""

    @property
    def active(self) -> bool:
        return self._store is not None

    def seconds_since_save(self) -> float | None:
        store = self._store
        if store is None:
            return None
        return time.monotonic() - min([store.confirmed_at, *(since for since, _ in self._unsaved.copy().values())])

    def open(self) -> Store | None:
        if self._store is None and self._folder is not None:
            from hardpoint.storage.store import Store

            self._store = Store(self._folder, self.warn)
        return self._store

    def get(self, id: str) -> Row | None:
        return store.get(id) if (store := self.open()) else None

    def save(self, mod: str, memory: ModMemory, before: Row | None = None) -> None:
        """`before` is kept as a copy, if `memory` has been migrated since."""
        if self._held_back is not None:
            self._held_back[mod] = (memory, self._held_back.get(mod, (None, None))[1] or before)
        elif self._store:
            if before and before.version < memory.version:
                self._store.put({mod: before})
            if not self.leaves_to_checkpoints:
                self._store.put({mod: memory.row})
            self._unsaved.pop(mod, None)

    @contextmanager
    def holding_back(self) -> Iterator[None]:
        """Only each mod's last `save` within this counts, and not before its end."""
        held: dict[str, tuple[ModMemory, Row | None]] = {}
        self._held_back = held
        try:
            yield
        finally:
            self._held_back = None
            for mod, (memory, before) in held.items():
                self.save(mod, memory, before)

    def drop_held_back(self, mod: str) -> None:
        if self._held_back:
            self._held_back.pop(mod, None)

    def replace(self, mod: str, row: Row) -> None:
        """For a mod that is not running."""
        if self._store:
            self._store.put({mod: row})

    def put_together(self, rows: Mapping[str, Row], then: Callable[[], None]) -> None:
        assert self._store
        self._store.put(rows, then)

    def copy_now(self, running: Iterable[Version], large_too: bool) -> None:
        """Bring each version's `row` up to date."""
        while large_too and self._saving:
            version, steps = self._saving.popleft()
            deque(steps if version.owner.alive else (), 0)
        busy = dict(self._saving)
        for version in filter(self._is_kept, running):
            if not self._was_too_big(version) and (large_too or len(version.row.data) <= LARGE_BYTES):
                deque(busy.get(version, ()), 0)  # or that older copy would land after this one
                if version.has_run_since_asked():
                    deque(self._save_running(version, was_too_big=False), 0)

    def save_if_due(self, running: Iterable[Version]) -> None:
        for queue in (self._saving, self._too_big):
            if queue and (not queue[0][0].owner.alive or next(queue[0][1], self) is self):
                queue.popleft()
        real, mission = time.monotonic(), self._kernel.clock.now
        real_passed, mission_passed = real - self._pass_began[0], mission - self._pass_began[1]
        if not self._has_had_a_frame:  # no frame has run since the mods started and were saved
            self._has_had_a_frame = True
        elif real_passed >= self.interval or (
            mission_passed >= self.interval and real_passed >= SHORTEST_REAL_INTERVAL
        ):
            self._pass_began = (real, mission)
            self._begin_pass(running)

    def close(self) -> None:
        if self._store:
            self._store.close()
            self._store = None

    def _is_kept(self, version: Version) -> bool:
        return self.keeps_all or version.draft.manifest.persist

    def _was_too_big(self, version: Version) -> bool:
        return self._unsaved.get(version.owner.id, (0, False))[1]

    def _begin_pass(self, running: Iterable[Version]) -> None:
        busy = {version for version, _ in (*self._saving, *self._too_big)}
        for version in filter(self._is_kept, running):
            size, was_too_big = len(version.row.data), self._was_too_big(version)
            is_left = self.keeps_all and size <= LARGE_BYTES and not was_too_big
            if not is_left and version not in busy and version.has_run_since_asked():
                steps = self._save_running(version, was_too_big)
                if was_too_big:
                    self._too_big.append((version, steps))
                elif size > SMALL_BYTES or all(next(steps, self) is None for _ in range(SMALL_STEPS)):
                    self._saving.append((version, steps))

    def _save_running(self, version: Version, was_too_big: bool) -> Iterator[None]:
        assert self._store
        mod, began = version.owner.id, time.monotonic()
        try:
            if was_too_big:
                yield from version.runtime.check_size_in_slices()
            number = version.state_version()
            frozen = yield from version.runtime.freeze_in_slices()
            version.row = Row(number, frozen.data)
            if version.draft.manifest.persist and not self.leaves_to_checkpoints:
                self._store.put({mod: version.row})
            self._unsaved.pop(mod, None)
            is_news = not (frozen.whole or version.warned_of_state)
            problem = f"{unkept_in(frozen)[0]}. It is saved without that." if is_news else ""
        except BadValue as error:
            self._unsaved[mod] = (self._unsaved.get(mod, (began,))[0], isinstance(error, TooBig))
            problem = f"{error}. It is not being saved."
        if problem and not version.warned_of_state:
            version.warned_of_state = True
            self._kernel.warn(version.owner, problem)
