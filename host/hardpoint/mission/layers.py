"""Layered settings: each layer overrides those before it, key by key."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from hardpoint.core.errors import BadValue, Key, MissionError, Place
from hardpoint.mission.toml_file import table_or_none

T = TypeVar("T")


class SettingsLayer(Protocol):
    data: dict[str, Any]

    def place(self, path: Sequence[Key]) -> Place: ...


class Override:
    """One setting from the command line or from the embedding program."""

    def __init__(self, dotted: str, value: Any, label: str, typed: str | None = None) -> None:
        self.path = tuple(part.strip() for part in dotted.split("."))
        self.typed = typed
        """The value as it was typed, for settings that want text which looks like a number."""
        self._label = label
        self.set(value)

    @classmethod
    def parse(cls, assignment: str) -> "Override":
        dotted, equals, text = assignment.partition("=")
        if not equals or "." not in dotted or not all(dotted.split(".")):
            raise MissionError("write it as id.key=value, as in host.tick_rate=30.", Place(f"--set {assignment}"))
        table = table_or_none(f"value = {text}")
        return cls(dotted, table["value"] if table else text, f"--set {assignment}", text)

    def set(self, value: Any) -> None:
        for key in reversed(self.path):
            value = {key: value}
        self.data: dict[str, Any] = value

    def gives(self, id: str, key: str) -> bool:
        table = self.data.get(id)
        return isinstance(table, dict) and key in table

    def place(self, path: Sequence[Key]) -> Place:
        return Place(self._label)


class Layers:
    def __init__(self, layers: Sequence[SettingsLayer]) -> None:
        self._layers = layers

    def each(self) -> list[dict[str, Any]]:
        return [layer.data for layer in self._layers]

    def ids(self) -> list[str]:
        return list(dict.fromkeys(id for layer in self._layers for id in layer.data))

    def table(self, id: str) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for layer in self._layers:
            table = layer.data.get(id, {})
            if not isinstance(table, Mapping):
                advice = "Put it under a heading, such as [mission] or a mod's id."
                if isinstance(table, list) and any(isinstance(each, Mapping) for each in table):
                    advice = "A list's heading has two parts, as in [[world.units]] or [[milestones.entries]]."
                raise MissionError(f"'{id}' is outside any table. {advice}", layer.place([id]), [id])
            merged = merge(merged, table)
        return merged

    def read(self, id: str, check: Callable[[dict[str, Any]], T]) -> T:
        """Pass the table `id` through `check`, and turn its complaint into one at a file and line."""
        try:
            return check(self.table(id))
        except BadValue as error:
            for layer in self._layers:
                if isinstance(layer, Override) and layer.path == error.path and layer.typed is not None:
                    return self._read_as_text(id, check, layer, error)
            raise self.located(error) from None

    def located(self, error: BadValue) -> MissionError:
        """A complaint about a value from `table`, at its file and line."""
        is_single = error.problem == "must be a list, not a map" and all(isinstance(key, str) for key in error.path)
        hint = f"; head each entry [[{'.'.join(map(str, error.path))}]], in double brackets" if is_single else ""
        return MissionError(f"{error}{hint}", self.place(error.path), error.path)

    def place(self, path: Sequence[Key]) -> Place | None:
        """Where `path` was set: in the last layer of those that hold the most of it."""
        if not self._layers:
            return None
        return max(reversed(self._layers), key=lambda layer: _depth(layer.data, path)).place(path)

    def _read_as_text(
        self, id: str, check: Callable[[dict[str, Any]], T], override: Override, first_error: BadValue
    ) -> T:
        text = Override(".".join(override.path), override.typed, override.place(()).file)
        retyped = copy.copy(self)
        retyped._layers = [text if layer is override else layer for layer in self._layers]
        try:
            return retyped.read(id, check)
        except MissionError as error:
            if error.place != override.place(()):
                raise
            raise MissionError(str(first_error), error.place, first_error.path) from None


def merge(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        both = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = merge(merged[key], value) if both else value
    return merged


def _depth(data: Any, path: Sequence[Key]) -> int:
    for depth, key in enumerate(path):
        try:
            data = data[key]
        except (LookupError, TypeError):
            return depth
    return len(path)


class Settings(Mapping[str, Any]):
    """A mod's settings, read-only. `settings.code` and `settings["code"]` are the same."""

    __slots__ = ("_values",)
    _values: dict[str, Any]

    def __init__(self, values: Mapping[str, Any]) -> None:
        object.__setattr__(self, "_values", {key: _frozen(value) for key, value in values.items()})

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or key not in self._values:
            raise AttributeError(f"there is no setting '{key}'")
        return self._values[key]

    def __setattr__(self, key: str, value: object) -> None:
        raise TypeError("settings are read-only; keep what changes in hp.state")

    __setitem__ = __setattr__

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)


def _frozen(value: Any) -> Any:
    if isinstance(value, Mapping):
        return Settings(value)
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value
