"""Finds the plugins in the `hardpoint` entry-point group, and gives each its `hp`."""

import inspect
from collections.abc import Callable, Collection, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from hardpoint.admin import Admin
from hardpoint.core.errors import BadValue, HardpointError, Item, Key, MissionError, Place
from hardpoint.core.faults import failure, locate
from hardpoint.core.holdings import Holdings
from hardpoint.core.kernel import Kernel
from hardpoint.core.ordering import find_cycle, stable_order
from hardpoint.core.ownership import Handle, Owner
from hardpoint.core.runner import Task
from hardpoint.handle import Memory, Mod
from hardpoint.hookspecs import Hooks
from hardpoint.mission.layers import Settings
from hardpoint.mission.mission import Mission
from hardpoint.mods.python_runtime import subscribe

K = TypeVar("K")
V = TypeVar("V")
T = TypeVar("T")


class PluginHandle(Mod):
    """A plugin's `hp`: all that a mod has, and what it takes to hold things for mods."""

    def __init__(self, kernel: Kernel, owner: Owner, mission: Mission, hooks: Hooks, admin: Admin) -> None:
        super().__init__(kernel, owner, Memory.new(kernel.seed, owner.id), mission.layers.table(owner.id))
        self.admin = admin
        self._mission = mission
        self._hooks = hooks

    @property
    def hooks(self) -> Any:
        """pluggy's callers, for the hooks that this plugin declared."""
        return self._hooks.manager.hook

    @property
    def source(self) -> Path | None:
        """The file that was run in place of a mission folder, if any."""
        return self._mission.source

    @property
    def peer(self) -> int:
        """This host's number among its peers."""
        return self._kernel.events.peer

    @peer.setter
    def peer(self, peer: int) -> None:
        self._kernel.events.peer = peer

    @property
    def tick_seconds(self) -> float:
        return self._kernel.clock.tick_seconds

    @property
    def a_mod_is_starting(self) -> bool:
        return self._kernel.trial.open

    def settings_as(self, kind: type[T]) -> T:
        """The plugin's settings as a record. A mistake in them is an error at its file and line."""
        return self._mission.settings(self.id, kind)

    def setting_error(self, problem: str, *path: Key) -> MissionError:
        """An error to raise about one of the plugin's settings, at that setting's file and line."""
        error = BadValue(problem, self.id, *[Item(key) if isinstance(key, int) else key for key in path])
        return self._mission.layers.located(error)

    def path(self, setting: str) -> Path:
        """The file that a setting names."""
        return self._mission.path(setting)

    def holdings(
        self,
        kind: str,
        changed: Callable[[K, V | None, V | None], None] | None = None,
        dropped: Callable[[K, V], None] | None = None,
        inherited: bool = False,
    ) -> Holdings[K, V]:
        """A map whose entries belong to the mods that call this plugin. `kind` is a plural, for messages."""
        return Holdings(self._kernel.trial, self._holder, kind, changed, dropped, inherited)

    def offer_lua_api(self, name: str, folder: Path) -> None:
        """For mods with `api = name`, run the trusted `main.lua` in `folder` before their scripts."""
        self._kernel.lua_apis[name] = folder

    def add_mod(self, path: Path, limits: Mapping[str, float]) -> None:
        """While starting: run this mod too. Its `limits` stand in for the defaults, and the admin's still win."""
        self._kernel.plugins_mods[path] = limits

    def every_for_caller(self, seconds: float, f: Callable[[], object]) -> Handle:
        """A timer that belongs to the calling mod, and runs on its time."""
        return self._kernel.timers.add(self._holder(), seconds, f, repeats=True)

    def report(self, problem: str | MissionError) -> None:
        """Send a `mod_failed` for this plugin, about something that the admin must mend."""
        error = MissionError(problem) if isinstance(problem, str) else problem
        self._kernel.report(failure(self.id, "callback", error))

    def defer(self, f: Callable[[], object]) -> None:
        """Call `f()` now, or, while a mod is starting, only once its start has worked."""
        self._kernel.trial.defer(f)

    def if_start_fails(self, undo: Callable[[], object]) -> None:
        """While a mod is starting, call `undo()` should that start fail. At other times, do nothing."""
        self._kernel.trial.on_failure(undo)

    def post(self, f: Callable[[], object]) -> None:
        """Call `f()` at the start of the next frame. This alone is safe to call from another thread."""
        self._kernel.inbox.append(Task(self._owner, f))


class _Plugin(NamedTuple):
    owner: Owner
    hp: PluginHandle
    hooks: dict[str, list[Callable[..., object]]]


class Plugins:
    def __init__(self, kernel: Kernel, hooks: Hooks) -> None:
        self.versions: dict[str, str] = {}
        """Of each running plugin, for mods that require it."""
        self.tick_tasks: list[Task] = []
        self._kernel = kernel
        self._hooks = hooks
        self._running: dict[str, _Plugin] = {}

    def start(self, mission: Mission, admin: Admin, extra: Mapping[str, type], skip: Collection[str]) -> None:
        """A `MissionError` from a plugin ends the start. Any other fault costs only that plugin."""
        classes = {id: kind for id, kind in (self._discover(skip) | dict(extra)).items() if id not in skip}
        order = self._order(classes)
        for id in order:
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
        for id, (owner, hp, hooks) in self._running.items():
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
            _, plugin = self._running.popitem()
            self._kernel.events.run_stop_handlers(plugin.owner)
            self._kernel.settle()
            self._kernel.retire(plugin.owner)

    def _discover(self, skip: Collection[str]) -> dict[str, type]:
        classes = {}
        for entry in metadata.entry_points(group="hardpoint"):
            if entry.name in skip:
                continue
            try:
                classes[entry.name] = entry.load()
                self.versions[entry.name] = entry.dist.version if entry.dist else "0"
            except Exception as error:
                fault = MissionError(f"{type(error).__name__}: {error}", Place(entry.value))
                self._kernel.report(failure(entry.name, "load", fault, "Reinstall that plugin, or remove it."))
        return classes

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
        hp = PluginHandle(self._kernel, owner, mission, self._hooks, admin)
        instance = kind(hp) if inspect.signature(kind).parameters else kind()
        self._running[owner.id] = _Plugin(owner, hp, self._hooks.register_plugin(instance, hp))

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
