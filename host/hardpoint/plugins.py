"""Finds the plugins in the `hardpoint` entry-point group, and gives each its `hp`."""

import inspect
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from hardpoint.admin import Admin
from hardpoint.core.errors import HardpointError, MissionError, Place
from hardpoint.core.faults import failure, locate
from hardpoint.core.installed import built_in_plugins, entry_points, version_of
from hardpoint.core.kernel import Kernel
from hardpoint.core.ordering import find_cycle, stable_order
from hardpoint.core.ownership import Owner
from hardpoint.core.runner import Task
from hardpoint.hookspecs import Hooks, subscribe
from hardpoint.mission.layers import Settings
from hardpoint.mission.mission import Mission
from hardpoint.mods.manifest import id_is_taken, reserved_ids
from hardpoint.plugin_handle import Offers, PluginHandle
from hardpoint.runtimes.lua.runtime import LuaShared


class _Plugin(NamedTuple):
    owner: Owner
    hp: PluginHandle
    instance: object
    hooks: dict[str, list[Callable[..., object]]]


class Plugins:
    def __init__(self, kernel: Kernel, hooks: Hooks, lua: LuaShared) -> None:
        self.offers = Offers(lua.apis, lua.fronts, {})
        self.versions: dict[str, str] = {}
        """Of each running plugin, for mods that require it."""
        self.tick_tasks: list[Task] = []
        self._kernel = kernel
        self._hooks = hooks
        self._running: dict[str, _Plugin] = {}
        self._mods: Mapping[str, Path] = {}

    def start(self, mission: Mission, admin: Admin, extra: Mapping[str, type], mods: Mapping[str, Path]) -> None:
        """A `MissionError` from a plugin ends the start. Any other fault costs only that plugin.

        A plugin that is not built in is left out if one of the `mods` has its id.
        """
        self._mods, classes = mods, self._discover(extra, mods)
        order = self._order(classes)
        for id in sorted(order, key=lambda id: id not in reserved_ids()):  # so that a clash is the newcomer's
            self._attempt(Owner(id), self._declare, id, classes[id])
        for rank, id in enumerate(order, -len(order)):
            missing = [each for each in getattr(classes[id], "requires", ()) if each not in self._running]
            if missing:
                self._kernel.warn(self._kernel.host, f"the plugin {id} is off: it needs {', '.join(missing)}.")
                continue
            owner = Owner(id)
            owner.rank = rank
            self._attempt(owner, self._make, owner, classes[id], mission, admin)
        # Only now, so that a plugin's own hooks reach the plugins that come after it.
        for id, plugin in list(self._running.items()):
            if not self._attempt(plugin.owner, subscribe, plugin.hp, plugin.hooks):
                del self._running[id]
            else:
                self.tick_tasks += [Task(plugin.owner, hook) for hook in plugin.hooks.get("on_tick", ())]
        self.versions = {id: self.versions.get(id, "0") for id in self._running}

    def change_settings(self, mission: Mission) -> None:
        for id, (owner, hp, _, hooks) in self._running.items():
            before, table = hp._mission, mission.layers.table(id)
            permitted, hp._permitted = hp._permitted, hp._read_permitted()
            if table == before.layers.table(id) and permitted == hp._permitted:
                hp._mission = mission
            elif "on_settings" not in hooks:
                self._kernel.warn(owner, f"the new [{id}] settings take effect at the next start.")
            else:
                settings = hp._settings
                hp._mission, hp._settings = mission, Settings(table)
                try:
                    for hook in hooks["on_settings"]:
                        self._kernel.runner.call(owner, hook, ())
                except Exception as error:
                    hp._mission, hp._settings = before, settings
                    fault = error if isinstance(error, MissionError) else locate(error, owner)
                    self._kernel.report(failure(id, "reload", fault, f"The old [{id}] settings stay in force."))

    def check(self, check: object) -> None:
        for plugin in self._running.values():
            self._kernel.runner.run_each([Task(plugin.owner, hook) for hook in plugin.hooks.get("on_check", ())], check)

    def stop(self) -> None:
        while self._running:
            owner = self._running.popitem()[1].owner
            self._kernel.events.run_stop_handlers(owner)
            self._kernel.settle()
            self._kernel.retire(owner)

    def _discover(self, extra: Mapping[str, type], mods: Collection[str]) -> dict[str, type]:
        classes = {id: kind for id, kind in extra.items() if self._is_free(id, kind.__qualname__) and id not in mods}
        built_in = built_in_plugins()
        for entry in entry_points("hardpoint"):
            id = entry.name
            if entry in built_in or (self._is_free(id, entry.value) and id not in mods):
                try:
                    classes.setdefault(id, entry.load())
                    self.versions[id] = version_of(entry)
                except Exception as error:
                    fault = MissionError(f"{type(error).__name__}: {error}", Place(entry.value))
                    self._kernel.report(failure(id, "load", fault, "Reinstall that plugin, or remove it."))
        return classes

    def _is_free(self, id: str, plugin: str) -> bool:
        if id in reserved_ids():
            fault = MissionError(f"the id '{id}' is taken by a built-in plugin.", Place(plugin))
            self._kernel.report(failure(id, "load", fault, "Give this plugin another id. It is off until then."))
        return id not in reserved_ids()

    def _order(self, classes: Mapping[str, type]) -> list[str]:
        after = {
            id: (*getattr(classes[id], "requires", ()), *getattr(classes[id], "optional", ())) for id in sorted(classes)
        }
        if cycle := find_cycle(after):
            raise MissionError(f"plugins require each other: {' -> '.join(cycle)}. Remove one of them.")
        return stable_order(after)

    def _declare(self, id: str, kind: type) -> None:
        self._hooks.declare_events([self._kernel.events.declare(id, each) for each in getattr(kind, "events", ())])
        if specs := getattr(kind, "hookspecs", None):
            self._hooks.manager.add_hookspecs(specs)

    def _make(self, owner: Owner, kind: type, mission: Mission, admin: Admin) -> None:
        hp = PluginHandle(self._kernel, owner, mission, self._hooks, admin, self.offers)
        # Reading the signature of `object` itself is slow.
        is_bare = getattr(kind, "__bases__", ()) == (object,) and vars(kind).keys().isdisjoint(("__init__", "__new__"))
        instance = kind(hp) if not is_bare and inspect.signature(kind).parameters else kind()
        self._running[owner.id] = _Plugin(owner, hp, instance, self._hooks.register_plugin(instance, hp))

    def _attempt(self, owner: Owner, step: Callable[..., None], *args: object) -> bool:
        try:
            self._kernel.runner.call(owner, step, args)
        except Exception as error:
            if type(error) is MissionError:
                self._kernel.retire(owner)
                if owner.id in self._mods:  # so the plugin has been given that mod's settings
                    raise id_is_taken(owner.id, self._mods[owner.id]) from None
                raise
            fault = locate(error, owner)
            if type(error) is HardpointError:
                fault.traceback = ""
            self._kernel.report(failure(owner.id, "load", fault, f"The plugin {owner.id} is off."))
            self._kernel.retire(owner)
            return False
        return True
