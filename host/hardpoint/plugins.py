"""Finds the plugins in the `hardpoint` entry-point group, and gives each its `hp`."""

import inspect
from collections.abc import Callable, Collection, Mapping
from importlib import metadata
from typing import NamedTuple

from hardpoint.admin import Admin
from hardpoint.core.errors import HardpointError, MissionError, Place
from hardpoint.core.faults import failure, locate
from hardpoint.core.kernel import Kernel
from hardpoint.core.ordering import find_cycle, stable_order
from hardpoint.core.ownership import Owner
from hardpoint.core.records import event_name
from hardpoint.core.runner import Task
from hardpoint.hookspecs import Hooks
from hardpoint.mission.layers import Settings
from hardpoint.mission.mission import Mission
from hardpoint.mods.manifest import BUILT_IN_PACKAGE
from hardpoint.plugin_handle import Offers, PluginHandle
from hardpoint.runtimes.lua.runtime import LuaShared
from hardpoint.runtimes.python.runtime import subscribe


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

    def start(self, mission: Mission, admin: Admin, extra: Mapping[str, type], mods: Collection[str]) -> None:
        """A `MissionError` from a plugin ends the start. Any other fault costs only that plugin.

        A plugin that is not built in is left out if one of the `mods` has its id.
        """
        built_in, others = self._discover()
        others = {id: kind for id, kind in {**others, **extra}.items() if id in built_in or id not in mods}
        classes = built_in | others
        order = self._order(classes)
        self._kernel.services.reserved = reserved = metadata.entry_points(group="hardpoint.reserved_ids").names
        self._kernel.services.unreserved = built_in.keys() - reserved
        # Every built-in that gave way still declares its events, since the others have hooks for them.
        gave_way = [(id, built_in[id]) for id in sorted(self._kernel.services.unreserved & others.keys())]
        self._declare_all([*((id, classes[id]) for id in order), *gave_way], built_in.values())
        for rank, id in enumerate(order, -len(order)):
            missing = [each for each in getattr(classes[id], "requires", ()) if each not in self._running]
            if missing:
                self._kernel.warn(self._kernel.host, f"the plugin {id} is off: it needs {', '.join(missing)}.")
                continue
            owner = Owner(id)
            owner.rank, owner.built_in = rank, classes[id] is built_in.get(id)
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
            if table == before.layers.table(id):
                hp._mission = mission
            elif "on_settings" not in hooks:
                self._kernel.warn(owner, f"the new [{id}] settings take effect at the next start.")
            else:
                hp._mission, settings, hp._settings = mission, hp._settings, Settings(table)
                try:
                    for hook in hooks["on_settings"]:
                        self._kernel.runner.call(owner, hook, ())
                except Exception as error:
                    hp._mission, hp._settings = before, settings
                    fault = error if isinstance(error, MissionError) else locate(error, owner)
                    self._kernel.report(failure(id, "reload", fault, f"The old [{id}] settings stay in force."))

    def stop(self) -> None:
        while self._running:
            owner = self._running.popitem()[1].owner
            self._kernel.events.run_stop_handlers(owner)
            self._kernel.settle()
            self._kernel.retire(owner)

    def _discover(self) -> tuple[dict[str, type], dict[str, type]]:
        """The built-in plugins, and the other installed ones."""
        built_in: dict[str, type] = {}
        others: dict[str, type] = {}
        for entry in metadata.entry_points(group="hardpoint"):
            ours = entry.value.startswith(BUILT_IN_PACKAGE)
            try:
                (built_in if ours else others)[entry.name] = entry.load()
                if not ours or entry.name not in others:
                    self.versions[entry.name] = entry.dist.version if entry.dist else "0"
            except Exception as error:
                fault = MissionError(f"{type(error).__name__}: {error}", Place(entry.value))
                self._kernel.report(failure(entry.name, "load", fault, "Reinstall that plugin, or remove it."))
        return built_in, others

    def _order(self, classes: Mapping[str, type]) -> list[str]:
        after = {
            id: (*getattr(classes[id], "requires", ()), *getattr(classes[id], "optional", ())) for id in sorted(classes)
        }
        if cycle := find_cycle(after):
            raise MissionError(f"plugins require each other: {' -> '.join(cycle)}. Remove one of them.")
        return stable_order(after)

    def _declare_all(self, plugins: list[tuple[str, type]], built_in: Collection[type]) -> None:
        """Built-in events whose names are not reserved come last, so that another plugin's of that name is first."""
        reserved = metadata.entry_points(group="hardpoint.reserved_events").names
        last = []
        for id, kind in plugins:
            unreserved = (
                [e for e in getattr(kind, "events", ()) if event_name(e) not in reserved] if kind in built_in else []
            )
            self._attempt(Owner(id), self._declare, id, kind, unreserved)
            last += [(id, event) for event in unreserved]
        names = [self._kernel.events.declare(id, event, gives_way=True) for id, event in last]
        self._hooks.declare_events(name for name in names if "." not in name)

    def _declare(self, id: str, kind: type, but: Collection[type]) -> None:
        events = [each for each in getattr(kind, "events", ()) if each not in but]
        self._hooks.declare_events([self._kernel.events.declare(id, each) for each in events])
        if specs := getattr(kind, "hookspecs", None):
            self._hooks.manager.add_hookspecs(specs)

    def _make(self, owner: Owner, kind: type, mission: Mission, admin: Admin) -> None:
        hp = PluginHandle(self._kernel, owner, mission, self._hooks, admin)
        hp._offers = self.offers
        instance = kind(hp) if inspect.signature(kind).parameters else kind()
        self._running[owner.id] = _Plugin(owner, hp, instance, self._hooks.register_plugin(instance, hp))

    def _attempt(self, owner: Owner, step: Callable[..., None], *args: object) -> bool:
        try:
            self._kernel.runner.call(owner, step, args)
        except Exception as error:
            if type(error) is MissionError:
                self._kernel.retire(owner)
                raise
            fault = locate(error, owner)
            if type(error) is HardpointError:
                fault.traceback = ""
            self._kernel.report(failure(owner.id, "load", fault, f"The plugin {owner.id} is off."))
            self._kernel.retire(owner)
            return False
        return True
