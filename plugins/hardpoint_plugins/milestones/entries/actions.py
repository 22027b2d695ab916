"""Reads an entry's actions: the flags that they change, the units that they spawn, and the calls that they make."""

from collections.abc import Iterator
from typing import Any, TypeVar

from hardpoint_plugins.milestones.entries.braces import action_sets
from hardpoint_plugins.milestones.entries.conditions import repeats
from hardpoint_plugins.milestones.records import Actions, Entry
from hardpoint_plugins.world import UnitSpec

T = TypeVar("T")


def listed(value: T | tuple[T, ...]) -> tuple[T, ...]:
    """An action takes one thing or a list of them."""
    return value if isinstance(value, tuple) else (value,)


def amounts(flags: Any) -> dict[str, float]:
    """Of a `set_flag` or an `add_flag`."""
    given = flags if isinstance(flags, dict) else dict.fromkeys(listed(flags), 1)
    return {str(flag): float(value) for flag, value in given.items()}


def flags_changed_by(entry: Entry) -> list[str]:
    changes = (amounts(actions.set_flag) | amounts(actions.add_flag) for actions, _ in action_sets(entry))
    return list({flag: None for each in changes for flag in each})


def counters_of(entry: Entry) -> Iterator[str]:
    """The flags whose values rest on how often, or in what order, it happened."""
    for actions, path in action_sets(entry):
        yield from amounts(actions.add_flag)
        yield from amounts(actions.set_flag) if path or repeats(entry) else ()


def spawns_of(entry: Entry) -> Iterator[UnitSpec]:
    return (spec for actions, _ in action_sets(entry) for spec in listed(actions.spawn))


def world_calls(actions: Actions) -> Iterator[tuple[Any, ...]]:
    """Each is a `world` call and its arguments."""
    yield from (("activate", group) for group in listed(actions.activate))
    yield from (("spawn", spec) for spec in listed(actions.spawn))
    yield from (("route", unit, waypoints) for unit, waypoints in actions.route.items())
    yield from (("remove", unit) for unit in listed(actions.remove))
    yield from (("set_flag", *pair) for pair in amounts(actions.set_flag).items())


def declared_calls(actions: Actions) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """TOML reads a name with a dot and no quotes as a table within a table."""
    for calls in listed(actions.call):
        for name, given in calls.items():
            if isinstance(given, dict):
                yield from ((f"{name}.{call}", arguments) for call, arguments in given.items())
            else:
                yield name, given
