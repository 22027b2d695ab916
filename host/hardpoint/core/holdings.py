"""Named things that mods hold, kept right through stops, reloads and failed reloads."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Generic, TypeVar

from hardpoint.core.ownership import Claim, Owner
from hardpoint.core.trial import Trial

K = TypeVar("K")
V = TypeVar("V")


class _Holding(Generic[V]):
    __slots__ = ("claim", "value")
    claim: Claim

    def __init__(self, value: V) -> None:
        self.value = value


class Holdings(Mapping[K, V]):
    """A map in which each entry belongs to the mod that put it there.

    An entry goes when its mod goes, or passes to the mod's next version if `inherited`. If a mod's start
    fails, what it put goes and what it replaced comes back. `changed(key, old, new)` follows every change,
    whatever the cause; `dropped(key, value)` follows a removal because the mod went.
    """

    def __init__(
        self,
        trial: Trial,
        holder: Callable[[], Owner],
        kind: str,
        changed: Callable[[K, V | None, V | None], None] | None = None,
        dropped: Callable[[K, V], None] | None = None,
        inherited: bool = False,
    ) -> None:
        self._trial = trial
        self._holder = holder
        self._kind = kind
        self._changed = changed
        self._dropped = dropped
        self._inherited = inherited
        self._entries: dict[K, _Holding[V]] = {}

    def __getitem__(self, key: K) -> V:
        return self._entries[key].value

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[K]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: K, default: Any = None) -> V | Any:
        entry = self._entries.get(key)
        return default if entry is None else entry.value

    def holder(self, key: K) -> str:
        """The id of the mod that holds `key`."""
        return self._owner(key).id

    def count_for_caller(self) -> int:
        """How many the calling mod holds. A version that is being replaced does not count."""
        return self._holder().counts[self._kind]

    def put(self, key: K, value: V, owner: Owner | None = None) -> None:
        """Set an entry, which then belongs to the calling mod."""
        owner = owner or self._holder()
        old = self._entries.get(key)
        if old is not None and old.claim.owner is owner:
            self.update(key, value)
            return
        entry = _Holding(value)
        entry.claim = owner.claim(self._kind, partial(self._drop, key, entry), self._inherited)
        self._replace(key, old, entry)

    def update(self, key: K, value: V) -> None:
        """Change an entry's value and leave its holder as it is."""
        entry = self._entries[key]
        old, entry.value = entry.value, value
        if self._trial.open and self._trial.covers(entry.claim.owner):
            self._trial.join(undo=partial(self._revert, key, entry, old))
        if self._changed:
            self._changed(key, old, value)

    def remove(self, key: K) -> V | None:
        old = self._entries.get(key)
        if old is None:
            return None
        self._replace(key, old, None)
        return old.value

    def _owner(self, key: K) -> Owner:
        return self._entries[key].claim.owner

    def _replace(self, key: K, old: _Holding[V] | None, new: _Holding[V] | None) -> None:
        entry = new or old
        covered = entry is not None and self._trial.covers(entry.claim.owner)
        if covered:
            self._trial.join(undo=partial(self._restore, key, old, new))
        if old is not None:
            if old.claim.owner.budget.starting or not covered:
                old.claim.release()
            else:
                self._trial.join(commit=old.claim.release)
        self._set(key, new)

    def _restore(self, key: K, old: _Holding[V] | None, new: _Holding[V] | None) -> None:
        if new is not None:
            new.claim.release()
        self._set(key, old)

    def _revert(self, key: K, entry: _Holding[V], value: V) -> None:
        if self._entries.get(key) is entry:
            self.update(key, value)
        else:
            entry.value = value

    def _drop(self, key: K, entry: _Holding[V]) -> None:
        if self._entries.get(key) is entry:
            self._set(key, None)
            if self._dropped:
                self._dropped(key, entry.value)

    def _set(self, key: K, new: _Holding[V] | None) -> None:
        old = self._entries.get(key)
        if new is not None:
            self._entries[key] = new
        elif old is not None:
            del self._entries[key]
        if self._changed and old is not new:
            self._changed(key, None if old is None else old.value, None if new is None else new.value)
