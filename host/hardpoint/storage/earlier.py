"""Gives each mod the state that an earlier run saved for it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING, Any

from hardpoint.core.errors import MissionError
from hardpoint.core.kernel import Kernel
from hardpoint.state.memory import ModMemory, Row
from hardpoint.state.nodes import unpack
from hardpoint.state.thawing import thaw

if TYPE_CHECKING:
    from hardpoint.storage.store import Store

Renamed = Callable[[str], str | None]
"""Gives the present id of the mod that once had an id."""


class EarlierStates:
    def __init__(self, kernel: Kernel, open_store: Callable[[], Store | None]) -> None:
        self._kernel, self._open_store = kernel, open_store
        self._store: Store | None = None
        self._first_recalled: dict[str, Row | None] = {}
        self._rewound: dict[str, Row | None] = {}
        self._started_empty: set[str] = set()
        self._named_as_left: set[str] = set()

    def recall(self, mod: str, memory: ModMemory, renamed: Renamed = lambda id: None) -> ModMemory:
        """`memory` with the state that was last saved, if there is any, under this id or else a former one."""
        self._store = self._open_store()
        row = self._kernel.door.ask(f"host.state of {mod}", Row | None, partial(self._saved, mod, renamed), None)
        if row is None:
            self._started_empty.add(mod)
            return memory
        try:
            unpack(row.data)
        except ValueError as error:
            raise MissionError(f"its saved state cannot be read ({error}), and is left as it is.") from None
        return ModMemory(memory.random, row.data, row.version, fresh=False)

    def _saved(self, mod: str, renamed: Renamed) -> Row | None:
        if not self._store or mod in self._rewound:
            return self._rewound.pop(mod, None)
        former = [id for id in self._store.sizes() if renamed(id) == mod]
        newest = max(former, key=lambda id: list(map(int, re.findall(r"\d{1,9}", id))), default=mod)
        row = self._store.get(mod) or self._store.get(newest)
        self._first_recalled.setdefault(mod, row)
        return row

    def rewind(self) -> None:
        """The next `recall` of each state gives what this run first found."""
        self._rewound = dict(self._first_recalled)

    def recall_for_plugin(self, id: str) -> dict[Any, Any]:
        self._named_as_left.add(id)  # it is no mod's, so no mod was renamed
        return dict(thaw(unpack(self.recall(id, ModMemory.new(0, id)).data)))

    def name_left_behind(self, installed: Collection[str], renamed: Renamed) -> None:
        """A mod that starts empty while another's state has no owner may have been renamed."""
        if new := sorted(self._started_empty.intersection(installed)):
            look = partial(self._name_left_behind, new, installed, renamed)
            self._kernel.door.ask("host.state_left", None, look, None)

    def _name_left_behind(self, new: list[str], installed: Collection[str], renamed: Renamed) -> None:
        if not self._store:
            return
        for old in sorted(self._store.sizes().keys() - {*installed, *self._named_as_left}):
            self._named_as_left.add(old)
            if renamed(old):
                continue
            self._kernel.warn(
                self._kernel.host,
                f"{', '.join(new)} started with no saved state, and the state of {old}, which is not installed, is "
                f"left behind. If {old} was renamed, run "
                f"`hardpoint state restore {new[0] if len(new) == 1 else 'MOD'} --from {old}`.",
            )
