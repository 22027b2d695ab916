"""A plugin's `hp`."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from hardpoint.admin import Admin
from hardpoint.core.door import Poll
from hardpoint.core.errors import BadValue, Item, Key, MissionError, Place
from hardpoint.core.faults import failure
from hardpoint.core.holdings import Holdings
from hardpoint.core.kernel import Kernel
from hardpoint.core.ownership import Handle, Owner
from hardpoint.core.records import Event
from hardpoint.core.runner import Task
from hardpoint.core.values.plain import copy_large
from hardpoint.core.values.shapes import shape_of, unchecked_warning
from hardpoint.handle import Mod, name_of
from hardpoint.hookspecs import Hooks
from hardpoint.mission.mission import Mission
from hardpoint.mission.text import complaint_about_encoding, read_text
from hardpoint.mods.manifest import Manifest
from hardpoint.runtimes.lua.runtime import LuaApi, LuaFront
from hardpoint.state.freezing import freeze
from hardpoint.state.memory import ModMemory, Row

K = TypeVar("K")
V = TypeVar("V")
T = TypeVar("T")


class Offers(NamedTuple):
    """What plugins bring for mods to run."""

    lua_apis: dict[str, LuaApi]
    lua_fronts: dict[str, LuaFront]
    mods: dict[Path, Mapping[str, float]]


class PluginHandle(Mod):
    """A plugin's `hp`: all that a mod has, and what it takes to hold things for mods."""

    def __init__(
        self, kernel: Kernel, owner: Owner, mission: Mission, hooks: Hooks, admin: Admin, offers: Offers
    ) -> None:
        super().__init__(kernel, owner, ModMemory.new(kernel.seed, owner.id), mission.layers.table(owner.id))
        self.admin = admin
        self._mission = mission
        self._hooks = hooks
        self._offers = offers
        self._warned_of: set[type] = set()
        self._complaints: dict[str, str] = {}
        self._permitted = self._read_permitted()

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

    @property
    def event_chain(self) -> int:
        """A number that stays the same until no event is left in the queue."""
        return self._kernel.chains

    def settings_as(self, kind: type[T]) -> T:
        """The plugin's settings as a record. A mistake in them is an error at its file and line."""
        if (types := shape_of(kind).unchecked) and kind not in self._warned_of:
            self._warned_of.add(kind)
            self.warn(unchecked_warning(f"the settings {kind.__name__}", types))
        return self._mission.settings(self.id, kind)

    def setting_error(self, problem: str, *path: Key) -> MissionError:
        """An error to raise about one of the plugin's settings, at that setting's file and line."""
        error = BadValue(problem, self.id, *[Item(key) if isinstance(key, int) else key for key in path])
        return self._mission.layers.located(error)

    def is_overridden(self, key: str) -> bool:
        """Whether a test's `settings` or `--set` gave this setting, and not the mission's files."""
        return self._mission.is_overridden(self.id, key)

    def permitted(self) -> Mapping[str, tuple[str, ...]]:
        """By mod, what `mods.lock` permits under this plugin's id. A change calls `on_settings`."""
        return self._permitted

    def asked_by(self, mod: str) -> tuple[str, ...]:
        """What that mod's `[permissions]` list under this plugin's id. Asking permits nothing."""
        listing = self.admin._mods.listings.by_id.get(mod)
        asked = listing.manifest.permissions if listing and isinstance(listing.manifest, Manifest) else None
        return asked.under(self.id) if asked else ()

    def note_unasked(self, mod: str, name: str, is_sure: bool, place: Place | None = None) -> None:
        """A mod has used what it does not ask for. `check` and tests tell its author."""
        if self.dry and not self.admin.replaying:
            self.admin._unasked.note(mod, self.id, name, place, is_sure)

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
        changed, dropped = changed and self._follower(changed), dropped and self._follower(dropped)
        return Holdings(self._kernel.trial, self._holder, kind, changed, dropped, inherited)

    def hand_over(self, holdings: Holdings[K, V], key: K, mod: str) -> bool:
        """Make an entry that mod's. False if it is not running."""
        if owner := self.admin._mods.owner_of(mod):
            holdings.put(key, holdings[key], owner)
        return owner is not None

    def declare_event(self, kind: type[Event]) -> None:
        """For an event that is known only as the plugin starts. Its class's name has a dot, and it gets no hook."""
        self._kernel.events.declare(self.id, kind)

    def is_heard(self, event: str, by_handler: bool = False) -> bool:
        """Whether anything would hear such an event. With `by_handler`, a log of all events does not count."""
        return self._kernel.events.is_heard(event, by_handler)

    def event_kind(self, event: str) -> type[Event] | None:
        """A declared event's record. A mod's own events have none."""
        declaration = self._kernel.events.declared.get(event)
        return declaration.kind if declaration else None

    def events_from(self, f: Callable[[], object]) -> list[tuple[str, Any]]:
        """Call `f()`, and give the name and data of each event that it has queued."""
        queue = self._kernel.events.queue
        before = len(queue)
        f()
        return [(queue[index][0], queue[index][2]) for index in range(before, len(queue))]

    def offer_lua_api(self, name: str, folder: Path) -> None:
        """For mods with `api = name`, run the trusted `main.lua` in `folder` before their scripts."""
        self._offers.lua_apis[name] = LuaApi(folder, self._owner)

    def offer_lua_front(self, service: str, file: Path, back: object = None) -> None:
        """While starting: let the trusted Lua in `file` answer some of Lua mods' calls to this plugin's service.

        That Lua may call the methods of `back`. A list that one gives must be of numbers, and crosses fastest.
        """
        self._offers.lua_fronts[service] = LuaFront(file, back)

    def add_mod(self, path: Path, limits: Mapping[str, float]) -> None:
        """While starting: run this mod too. Its `limits` stand in for the defaults, and the admin's still win."""
        self._offers.mods[path] = limits

    def calling_mod(self) -> str | None:
        """Like `caller`, but if that is another plugin which a mod has called, it gives that mod."""
        runner, caller = self._kernel.runner, self.caller()
        return runner.payer.id if caller and runner.payer and runner.caller and not runner.caller.limits else caller

    def text_of(self, file: str, data: bytes) -> str:
        """Like `read_text`, but a file that is not Unicode is named in a warning."""
        complaint = complaint_about_encoding(file, data)
        if complaint and complaint != self._complaints.get(file):
            self._complaints[file] = complaint
            self.warn(complaint)
        return read_text(data)

    def recall(self) -> dict[Any, Any]:
        """What this plugin last gave to `save`, in any run. Call it while starting, since it reads the disk."""
        return self.admin._persistence.earlier.recall_for_plugin(self.id)

    def save(self, state: dict[Any, Any]) -> None:
        """Keep plain data for `recall`, which must have been called. It is saved with the mods' state."""
        self.admin.checkpoints._stage(self.id, Row(0, freeze(copy_large(state)).data))

    def carried(self) -> Any:
        """What this plugin gave to `carry` before the host crashed, or None."""
        return self._kernel.lifeline.carried.get(self.id)

    def carry(self, value: object) -> None:
        """Have the supervisor hold something that JSON can, in its memory, for the host that follows a crash."""
        self._kernel.lifeline.carry(self.id, value)

    def remembers(self, mod: str) -> bool:
        """Whether that mod has the state that an earlier run saved."""
        return mod in self._kernel.events.remembering

    def emit_again(self, event: Event) -> None:
        """For an event that an earlier run has sent. Mods that remember that run do not hear it."""
        self.emit(event)
        self._kernel.events.repeats.append(self._kernel.events.queue[-1][2])

    def uptime(self) -> float:
        """Like `now`, but from 0 even in a host that goes on from an earlier run."""
        clock = self._kernel.clock
        return (clock.ticks - clock.skipped_ticks) / clock.tick_rate

    def renew_allowances(self) -> None:
        """Give every mod its whole time again, before input that is not the mod's doing, such as a player's."""
        self._kernel.runner.new_frame()

    def every_for_caller(self, seconds: float, f: Callable[[], object]) -> Handle:
        """A timer that belongs to the calling mod, and runs on its time."""
        return self._kernel.timers.add(self._holder(), seconds, f, repeats=True)

    def report(self, problem: str | MissionError) -> None:
        """Send a `mod_failed` for this plugin, about something that the admin must mend."""
        error = MissionError(problem) if isinstance(problem, str) else problem
        self._kernel.report(failure(self.id, "callback", error))

    def defer(self, f: Callable[[], object]) -> None:
        """Call `f()` now, or, while a mod is starting, only once its start has worked."""
        self._kernel.trial.join(commit=self._isolated(f) if self.a_mod_is_starting else f)

    def if_start_fails(self, undo: Callable[[], object]) -> None:
        """While a mod is starting, call `undo()` should that start fail. At other times, do nothing."""
        self._kernel.trial.join(undo=self._isolated(undo))

    def inlet(
        self,
        name: str,
        kind: Any,
        receive: Callable[[T], object],
        poll: Poll[T] | None = None,
        tick: Callable[[], object] | None = None,
    ) -> Callable[[T], None]:
        """A way in for plain data of the type `kind`. Returns `send(data)`, which is safe from any thread.

        What is sent reaches `receive(data)` in the next frame. `poll(deliver)` is called on each tick, before any
        `on_tick`, and each `deliver(data)` reaches `receive` at once. If `tick` is given, it is called instead, and
        calls `hp.poll(name)` itself. A replay calls no `poll`, and gives `receive` the recorded data.
        """
        door = self._kernel.door
        return partial(door.send, door.add(self._owner, name_of("inlet: name", name), kind, receive, poll, tick))

    def poll(self, name: str) -> None:
        """Poll one of this plugin's inlets now."""
        self._kernel.door.poll(self._kernel.door.inlets[f"{self.id}.{name}"])

    def ask(self, name: str, kind: Any, look: Callable[[], T], default: T) -> T:
        """What `look()` finds outside the host. A replay gives the recorded answer, or else `default`."""
        return self._kernel.door.ask(f"{self.id}.{name}", kind, look, default)

    def keep(self, path: Path) -> Path:
        """Have a journal keep this file. Read the path that it gives: the same one, or in a replay the kept copy."""
        return self._kernel.door.ask(f"file {path.name}", Path, lambda: path, path)

    def watch(self, path: Path, saved: Callable[[list[Path]], object]) -> Handle:
        """Call `saved(paths)` each time that this file has been saved whole, from now on.

        Files that share a `saved` and are saved together come in one call. A deleted or empty file is no save.
        """
        return self.admin._edited.plugin_files.watch(self._owner, Path(path), saved)

    def post(self, f: Callable[[], object]) -> None:
        """Call `f()` at the start of the next frame. Safe from any thread. For outside input, use `inlet`."""
        self._kernel.posted.append(Task(self._owner, f))

    def _read_permitted(self) -> dict[str, tuple[str, ...]]:
        if self.admin._permits_what_is_asked:
            return {mod: self.asked_by(mod) for mod in self.admin._mods.listings.by_id}
        return {mod: names for mod, each in self.admin._edited.permitted.items() if (names := each.under(self.id))}

    def _follower(self, f: Callable[..., None]) -> Callable[..., None]:
        """When it is the host that changes a holding, there is no caller to take an error."""
        kernel, isolated = self._kernel, self._isolated(f)
        return lambda *args: isolated(*args) if kernel.clearing_up else f(*args)

    def _isolated(self, f: Callable[..., object]) -> Callable[..., None]:
        return self._kernel.runner.isolated(self._owner, f)
