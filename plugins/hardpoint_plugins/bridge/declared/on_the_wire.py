"""Declared calls and events as the bridge carries them."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import msgspec

from hardpoint import BadValue, HardpointError, PluginHandle, convert, suggest
from hardpoint_plugins.bridge.declared.calls import CallOrder
from hardpoint_plugins.bridge.declared.declaration import DeclaredEvent, parts_of, python_type, with_points
from hardpoint_plugins.bridge.protocol import Command, command, vector
from hardpoint_plugins.world import Position, facts

MOST_EVENTS, FLOOD_SECONDS = 5000, 5


def keys_of(order: CallOrder) -> Command:
    takes = order.declared.takes
    given = {each.name: with_points(order.arguments[each.name], each.type, vector) for each in takes}
    arguments = {name: value for name, value in given.items() if value is not None}
    return {"arguments": arguments, "takes": takes, "gives": order.declared.gives}


def of_an_earlier_run(saved: CallOrder) -> CallOrder:
    """Its callback has gone, as after a reload, and its key may be used again."""
    arguments = {
        each.name: with_points(saved.arguments[each.name], each.type, lambda point: Position(**point))
        for each in saved.declared.takes
    }
    return msgspec.structs.replace(saved, key="", arguments=arguments)


def answer_to(order: CallOrder, result: object) -> facts.Answered:
    """Raises `BadValue` if the result does not fit."""
    gives = order.declared.gives
    return facts.Answered(order.key, _as_json(_checked(result, gives, "the game's result") if gives else None))


class EventFilter:
    """Asks the game for the events that mods listen to, and lets in those that fit."""

    def __init__(self, hp: PluginHandle, declared: Mapping[str, DeclaredEvent], warn: Callable[[str], None]) -> None:
        self._hp = hp
        self._declared = declared
        self._warn = warn
        self._asked_for: list[str] | None = None
        self._faults: dict[str, bool] = {}
        """Each with whether the game has yet to be told of it."""
        self._counts: Counter[str] = Counter()
        self._counts_end = 0.0

    def start_over(self) -> None:
        self._asked_for = None

    def commands(self) -> Iterator[Command]:
        wanted = [name for name in self._declared if self._hp.is_heard(name, by_handler=True)]
        if wanted != self._asked_for:
            self._asked_for = wanted
            events = {name: self._declared[name].fields for name in wanted}
            yield command("listen", events=events, declared=list(self._declared))
        for text in [text for text, is_untold in self._faults.items() if is_untold]:
            self._faults[text] = False
            yield command("problem", text=text)

    def fact_of(self, name: str, data: object, was_kept: bool) -> facts.Happened | None:
        """Those that the game kept for a host arrive all together, and are no flood."""
        try:
            if name not in self._declared:
                raise HardpointError(f"it is not declared. {suggest(name, self._declared)}")
            if not was_kept:
                self._count(name)
            fields, given = self._declared[name].fields, convert(data or {}, dict[str, Any], "its data")
            for field in sorted(given.keys() - fields.keys()):
                raise BadValue(f"is not one of its fields. {suggest(field, fields)}", field)
            checked = {field: _checked(given.get(field), type, field) for field, type in fields.items()}
        except HardpointError as error:
            self._drop(name, str(error))
            return None
        return facts.Happened(name, _as_json(checked))

    def _count(self, name: str) -> None:
        """Each name has a limit of its own, so that one script's flood loses nobody else's events."""
        if (now := time.monotonic()) > self._counts_end:
            self._counts, self._counts_end = Counter(), now + FLOOD_SECONDS
        self._counts[name] += 1
        if self._counts[name] > MOST_EVENTS:
            raise HardpointError(f"the game sent over {MOST_EVENTS:,} events in {FLOOD_SECONDS} s. Send fewer.")

    def _drop(self, name: str, reason: str) -> None:
        """Only the first fault of each event is named, since the text of each may differ."""
        start = f"the game's event '{name}' is dropped: "
        if len(self._faults) < 100 and not any(text.startswith(start) for text in self._faults):
            self._faults[start + reason] = True
            self._warn(start + reason)


def _checked(value: Any, type: str, name: str) -> Any:
    base, is_list, is_optional = parts_of(type)
    if value == [] and base == "any" and not is_list:  # as in a Lua mod, an empty table is taken for a map
        return {}
    if value is None and is_list and not is_optional:  # as some games write an empty list
        return ()
    return convert(with_points(value, type, _point), python_type(type), name)


def _point(at: object) -> object:
    return dict(zip("xyz", at, strict=True)) if isinstance(at, list) and len(at) == 3 else at


def _as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
