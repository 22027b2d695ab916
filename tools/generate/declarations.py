"""Gathers all that the host and the built-in plugins declare."""

import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from itertools import starmap
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args, get_origin
from unittest import mock

import hardpoint_plugins
from hardpoint import Event, Host, Mod, PluginHandle, System, read_toml
from hardpoint.core.limits import Limits
from hardpoint.core.records import HOST_EVENTS, event_name
from hardpoint.core.systems.schedule import SystemOptions
from hardpoint.handle import _LookUp, _OwnOptions
from hardpoint.mission.mission import HostSettings, MissionSettings
from hardpoint.mods.manifest import Manifest
from hardpoint_plugins.bridge.declared.declaration import ApiDeclaration, DeclaredCall, python_type
from tools.generate.annotations import (
    Call,
    Field,
    RecordType,
    call_of,
    can_stand_in,
    doc_of,
    fields_of,
    records_in,
)

NOTICE = "Generated from the Python declarations by `python dev.py generate`. Do not edit."

# Where the host annotates loosely and checks by hand, these are the types that it checks for.
_CHECKED_AS: dict[str, dict[str, Any]] = {
    "settings": {"return": dict[str, Any]},
    "on": {"f": Callable[[Any], object]},
    "emit": {"event": str},
    "system": {"f": Callable[[list[Any], float], object], "options": SystemOptions},
    "find_system": {"options": _LookUp, "return": System | None},
    "use": {"options": _LookUp},
    "own": {"options": _OwnOptions},
}
_SETTING_CHECKED_AS: dict[tuple[RecordType, str], Any] = {(HostSettings, "mod_limits"): dict[str, Limits]}


class Service(NamedTuple):
    name: str
    kind: type
    calls: tuple[Call, ...]


@dataclass
class Api:
    properties: list[Field]
    """Of `hp`, as are `calls`."""
    calls: list[Call]
    services: list[Service]
    events: dict[str, type[Event]]
    settings: dict[str, RecordType]
    manifest: RecordType = Manifest

    def call(self, name: str) -> Call:
        return next(call for call in self.calls if call.name == name)

    @cached_property
    def every_call(self) -> list[Call]:
        return self.calls + [call for service in self.services for call in service.calls]

    @cached_property
    def inputs(self) -> list[RecordType]:
        """The records that mods write."""
        return records_in([each.kind for call in self.every_call for each in call.parameters], through_callbacks=False)

    @cached_property
    def records(self) -> list[RecordType]:
        """The records that mods write or read, events included."""
        parameters = [each.kind for call in self.every_call for each in call.parameters]
        return records_in([*parameters, *(call.result for call in self.every_call), *self.events.values()])

    @cached_property
    def choice_names(self) -> dict[tuple[Any, ...], str]:
        """The names that plugins give to sets of choices, as `Side`."""
        modules = sorted({each.__module__ for each in self.records if each.__module__.startswith("hardpoint_plugins.")})
        named = [pair for module in modules for pair in vars(sys.modules[module]).items()]
        return {get_args(kind): name for name, kind in named if get_origin(kind) is Literal}

    def stand_ins(self, wanted: RecordType) -> list[RecordType]:
        """The records that a mod is given, and can pass on as a `wanted`."""
        given = [each for each in self.records if each not in self.inputs or each in self._results]
        return [each for each in given if can_stand_in(each, wanted)]

    @cached_property
    def _results(self) -> list[RecordType]:
        return records_in(call.result for call in self.every_call)


def settings_of(record: RecordType) -> list[Field]:
    return [each._replace(kind=_SETTING_CHECKED_AS.get((record, each.name), each.kind)) for each in fields_of(record)]


def read_declarations() -> Api:
    entries = sorted(metadata.entry_points(group="hardpoint"), key=lambda entry: entry.name)
    plugins = {entry.name: entry.load() for entry in entries if entry.module.startswith("hardpoint_plugins.")}
    services, settings = _watch_a_start(set(plugins))
    events = [*HOST_EVENTS, *(event for plugin in plugins.values() for event in getattr(plugin, "events", ()))]
    files = sorted(Path(hardpoint_plugins.__file__).parent.rglob("*.api.toml"))
    games = {each.service: each for each in (read_toml(file, ApiDeclaration) for file in files)}
    events += [event.record(f"{id}.{name}") for id, game in games.items() for name, event in game.events.items()]
    on_hp = _public(Mod)
    return Api(
        [_property(name, each) for name, each in on_hp.items() if isinstance(each, property)],
        [call_of(each, _CHECKED_AS.get(name)) for name, each in on_hp.items() if callable(each)],
        [_service(name, kind, games.get(name)) for name, kind in sorted(services.items())],
        {event_name(event): event for event in events},
        {"mission": MissionSettings, "host": HostSettings, **dict(sorted(settings.items()))},
    )


def _watch_a_start(built_in: set[str]) -> tuple[dict[str, type], dict[str, RecordType]]:
    """Plugins name their services and settings only as they start, so an empty mission is started."""
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(PluginHandle, "provide", autospec=True, side_effect=PluginHandle.provide) as provide,
        mock.patch.object(PluginHandle, "settings_as", autospec=True, side_effect=PluginHandle.settings_as) as read,
    ):
        (Path(folder) / "mission.toml").touch()
        with Host.open(folder, watch=False, persist=False) as host:
            if host.failures:
                raise RuntimeError("a plugin failed to start; run an empty mission to see why.")
    provided, asked = ([call.args for call in each.call_args_list] for each in (provide, read))
    return (
        {name: type(service) for hp, name, service in provided if hp.id in built_in and name[0] != "_"},
        {hp.id: kind for hp, kind in asked if hp.id in built_in},
    )


def _property(name: str, member: property) -> Field:
    assert member.fget
    return Field(name, call_of(member.fget, _CHECKED_AS.get(name)).result, True, doc=doc_of(member))


def _service(name: str, kind: type, declared: ApiDeclaration | None) -> Service:
    if declared is None:
        return Service(name, kind, _calls(kind))
    if kind is dict:  # it has only declared calls
        kind = type(name.title(), (), {"__doc__": declared.help, "__module__": "builtins"})
    return Service(name, kind, (*_calls(kind), *starmap(_declared_call, declared.calls.items())))


def _declared_call(name: str, call: DeclaredCall) -> Call:
    takes = [Field(each.name, python_type(each.type, from_mod=True), "?" not in each.type) for each in call.takes]
    result = python_type(call.gives.rstrip("?") + "?") if call.gives else None
    f: Any = Callable[[result, str | None], object]
    given = [each._replace(required=True) for each in takes]
    shorter = tuple((*given[:count], Field("f", f, True)) for count in call.shorter_counts())
    return Call(name, (*takes, Field("f", f | None, False)), None, call.help.replace("Gives ", "`f` gets "), shorter)


def _calls(service: type) -> tuple[Call, ...]:
    return tuple(call_of(each) for each in _public(service).values() if callable(each))


def _public(kind: type) -> dict[str, Any]:
    return {name: each for base in reversed(kind.__mro__) for name, each in vars(base).items() if name[0] != "_"}
