"""Finds every mistake in a table with checks that stop at the first: leave each one out, and check again.

A list of the mistakes would not do: plugins and mods must then start on what is left, to show their own.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, TypeVar

from hardpoint.check.problems import Problems
from hardpoint.core.errors import BadValue, Item, Key, MissionError
from hardpoint.mission.layers import Layers, SettingsLayer

T = TypeVar("T")
KeyPath = tuple[Key, ...]


class Exclusions:
    def __init__(self, problems: Problems) -> None:
        self.left_out: set[KeyPath] = set()
        self._problems = problems
        self._names: dict[KeyPath, str] = {}
        """By the path of their own key."""

    def filter(self, value: Any, path: KeyPath = ()) -> Any:
        """`value` without what has been left out."""
        if isinstance(value, Mapping | list):
            for key, each in value.items() if isinstance(value, Mapping) else enumerate(value):
                if (*path, key) in self.left_out:
                    self._problems.lost_words.update(_words_in({key: each}))
        if isinstance(value, Mapping):
            self._names |= {(*path, key): value[key] for key in ("name", "group") if isinstance(value.get(key), str)}
            return {k: self.filter(each, (*path, k)) for k, each in value.items() if (*path, k) not in self.left_out}
        if isinstance(value, list):
            return [self.filter(each, (*path, i)) for i, each in enumerate(value) if (*path, i) not in self.left_out]
        return value

    def as_written(self, error: BadValue) -> BadValue:
        """An error about filtered data, with its list items numbered as they are in the file."""
        path: KeyPath = ()
        for key in error.path:
            if isinstance(key, Item):
                kept = (index for index in count() if (*path, index) not in self.left_out)
                key = Item(next(index for position, index in enumerate(kept) if position == key))
            path = (*path, key)
        return BadValue(error.problem, *path)

    def collect(self, check: Callable[[], T]) -> T:
        """What `check` gives once all its mistakes are reported and left out. It raises one that cannot be."""
        while True:
            try:
                return check()
            except MissionError as error:
                if not self.catch(error):
                    raise

    def catch(self, error: MissionError) -> bool:
        """Report a mistake and leave it out. False if there is nothing to leave out, so no use in checking again."""
        path = error.keys
        # A table that lacks a key because it was left out has no second mistake.
        follows = path in self.left_out or any(each[:-1] == path for each in self.left_out)
        if not follows and (path[-1:] == ("name",) or not self._problems.blames_lost_name(error.problem)):
            self._problems.add_error(error)
        while path in self.left_out:
            path = path[:-1]
        if not path:
            return False
        self.left_out.add(path)
        self._problems.lost_names.update(name for at, name in self._names.items() if at[:-1][: len(path)] == path)
        return True


def _words_in(value: object) -> Iterator[str]:
    if isinstance(value, Mapping | list):
        for each in [*value, *value.values()] if isinstance(value, Mapping) else value:
            yield from _words_in(each)
    else:
        yield str(value)


class FilteredLayers(Layers):
    def __init__(self, layers: Sequence[SettingsLayer], exclusions: Exclusions) -> None:
        super().__init__(layers)
        self._exclusions = exclusions

    def ids(self) -> list[str]:
        return [id for id in super().ids() if (id,) not in self._exclusions.left_out]

    def table(self, id: str) -> dict[str, Any]:
        return {} if (id,) in self._exclusions.left_out else dict(self._exclusions.filter(super().table(id), (id,)))

    def located(self, error: BadValue) -> MissionError:
        return super().located(self._exclusions.as_written(error))
