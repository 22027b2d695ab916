"""Which of an entry's actions go to a live game, and so need permission."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from hardpoint_plugins.milestones.records import Entry
from hardpoint_plugins.world import UnitSpec

T = TypeVar("T")


def listed(value: T | tuple[T, ...]) -> tuple[T, ...]:
    """An action takes one thing or a list of them."""
    return value if isinstance(value, tuple) else (value,)


def world_calls(entry: Entry) -> Iterator[tuple[Any, ...]]:
    """Each is a `world` call and its arguments."""
    yield from (("activate", group) for group in listed(entry.activate))
    yield from (("spawn", spec) for spec in listed(entry.spawn))
    yield from (("route", unit, waypoints) for unit, waypoints in entry.route.items())
    yield from (("remove", unit) for unit in listed(entry.remove))
    flags = entry.set_flag if isinstance(entry.set_flag, dict) else dict.fromkeys(listed(entry.set_flag), 1)
    yield from (("set_flag", flag, float(value)) for flag, value in flags.items())


class Needs:
    def __init__(self, virtual_units: Iterable[UnitSpec], entries: Iterable[Entry]) -> None:
        specs = [*virtual_units, *(spec for entry in entries for spec in listed(entry.spawn) if spec.virtual)]
        self._virtual = {name for spec in specs for name in (spec.name, spec.group)}

    def goes_to_game(self, call: str, subject: UnitSpec | str) -> bool:
        if isinstance(subject, UnitSpec):
            return not subject.virtual
        return call == "set_flag" or subject not in self._virtual

    def of(self, table: Iterable[Entry]) -> list[str]:
        """A flag works without permission. A game's unit gets to its pose by a route."""
        calls = (call for entry in table for call in (*world_calls(entry), *(("route", unit) for unit in entry.units)))
        return sorted({call for call, subject, *_ in calls if self.goes_to_game(call, subject)} - {"set_flag"})
