"""`Host`: one running mission."""

import copy
import math
import os
import random
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from hardpoint.admin import Admin
from hardpoint.checkpoints import Checkpoints
from hardpoint.core.entrance import Entrance
from hardpoint.core.errors import HardpointError
from hardpoint.core.events import Listener
from hardpoint.core.kernel import Kernel
from hardpoint.core.lifeline import Lifeline
from hardpoint.core.ownership import Handle
from hardpoint.core.records import HOST_EVENTS, event_name
from hardpoint.core.secrets import Secrets
from hardpoint.core.services import ServiceHandle
from hardpoint.core.systems.schedule import SystemInfo
from hardpoint.frames import Frames
from hardpoint.hookspecs import Hooks
from hardpoint.journal.player import Player
from hardpoint.journal.reader import is_journal
from hardpoint.journal.recorder import Recorder
from hardpoint.journal.records import BETWEEN_FRAMES, STOP
from hardpoint.limits.monitor import Monitor
from hardpoint.live_changes import LiveChanges
from hardpoint.mission.layers import Override
from hardpoint.mission.mission import Mission
from hardpoint.mission.secret_settings import SecretSettings
from hardpoint.mods.change import Change
from hardpoint.mods.lifecycle import Lifecycle
from hardpoint.mods.manager import ModManager
from hardpoint.mods.manifest import reserved_ids
from hardpoint.mods.slot import ModInfo
from hardpoint.mods.switches import SWITCHES, Switches, SwitchFile
from hardpoint.mods.unasked import Unasked
from hardpoint.plugins import Plugins
from hardpoint.replay_controls import ReplayControls
from hardpoint.runtimes.languages import Languages
from hardpoint.state.nodes import unpack
from hardpoint.state.thawing import thaw
from hardpoint.storage.persistence import Persistence
from hardpoint.typed_use import host_use
from hardpoint.watch.edits import EditedFiles

if TYPE_CHECKING:
    from hardpoint.inspection.inspector import Inspector
    from hardpoint.limits.profiler import Profiler

StrPath = str | os.PathLike[str]


class Host:
    """A mission with its plugins and mods. Use it from one thread; only `stop` may come from another."""

    _debugger: ClassVar[Callable[["Inspector"], None] | None] = None
    """In a process that is being debugged, it is given the inspector of each host."""

    def __init__(
        self,
        mission: Mission,
        secrets: SecretSettings,
        seed: int,
        watch: bool,
        persist: bool,
        real_time: bool,
        tell: Callable[[str], object],
        lifeline: Lifeline,
    ) -> None:
        self._kernel = Kernel(mission.host.tick_rate, seed, secrets.everywhere, lifeline)
        hooks = Hooks()
        hooks.declare_events(map(event_name, HOST_EVENTS))
        self._languages = Languages(self._kernel, hooks)
        self._plugins = Plugins(self._kernel, hooks, self._languages.lua)
        self._persistence = Persistence(self._kernel, mission.data_dir if persist else None, mission.host.save_interval)
        self._monitor = Monitor(self._kernel)
        lifecycle = Lifecycle(self._kernel, self._languages, self._persistence, self._monitor)
        self._mods = ModManager(self._kernel, lifecycle)
        self._edited = EditedFiles(self._kernel, mission, self._mods, watch, self._plugins.change_settings, secrets)
        self._watcher = self._edited.watcher
        self._switch_file = SwitchFile(mission.data_dir, self._persistence.warn, lifeline) if persist else None
        self._checkpoints = Checkpoints(self._kernel, self._mods, self._persistence, mission.host.resume)
        self._admin = Admin(
            self._kernel, self._mods, self._edited, self._persistence, self._checkpoints, real_time, tell, self.stop
        )
        self._admin.watching = watch
        self._changes = LiveChanges(
            self._kernel, self._mods, self._edited, self._persistence, self._checkpoints, watch and persist
        )
        self._reloads = self._kernel.door.add(self._kernel.host, "reloads", str | None, self._admin.reload)
        self.replay: Player | None = None
        """For a host that plays a journal: whether it has `ended`, its `difference`, `unmatched` and `notes`."""
        self._entrance = Entrance(self._kernel)
        self._frames = Frames(
            self._kernel, self._entrance, self._plugins, self._mods, self._edited, self._changes, self._persistence,
            self._checkpoints, self._admin,
        )  # fmt: skip

    @classmethod
    def open(
        cls,
        path: StrPath,
        *,
        mods: Iterable[StrPath] = (),
        settings: Mapping[str, Any] | Iterable[str] = (),
        seed: int | None = None,
        watch: bool = True,
        persist: bool = True,
        plugins: Mapping[str, type] | None = None,
        listeners: Iterable[Listener] = (),
        real_time: bool = False,
        tell: Callable[[str], object] = print,
        dry: bool = False,
        trust: bool = False,
        explain: Callable[[str], object] | None = None,
        as_asked: bool = False,
        _secrets: Secrets | None = None,
        _lifeline: Lifeline | None = None,
        _fast: bool = False,
    ) -> Self:
        """Start a mission folder, or a file that a plugin can open. Raises `MissionError` if it is unusable.

        `settings` are `{"id.key": value}`, `{"id": {"key": value}}` or `["id.key=value"]`. `plugins` are
        classes by id, in addition to the installed ones. `listeners` hear every event from the first.
        Without `persist`, no saved state is read or written. With `real_time`, plugins start what people
        watch a run with, and pass its address to `tell`. A `dry` host reaches no game or server, opens
        no port and writes no recording, whatever the mission's files say. With no `seed`, a run in
        `real_time` draws one, and any other has 0. After the listeners have heard of a mod's failure, `explain` is
        given the values of the function that failed, as text. With `as_asked`, a `dry` host permits each mod what it
        asks for.

        A journal is replayed, with `mods` in place of the recorded ones of the same ids. One that has
        Python mods and comes from another machine needs `trust`.
        """
        if isinstance(settings, Mapping):
            overrides = [Override(key, value, f"settings['{key}']") for key, value in settings.items()]
        else:
            overrides = [Override.parse(assignment) for assignment in settings]
        roots, secrets = [Path(each) for each in mods], SecretSettings(_secrets or Secrets(), reserved_ids())
        lifeline = _lifeline or Lifeline()
        if is_journal(Path(path)):
            player = Player(Path(path), roots, overrides, trust)
            host = cls(player.mission, secrets, player.header.seed, False, False, real_time, tell, lifeline)
            host.replay = host._frames.player = player
        else:
            with secrets.hidden_in_errors(also=[each.data for each in overrides]):
                mission = Mission(Path(path), roots, overrides)
                mission.check_mod_roots()
                Change(mission.folder).recover()
            if seed is None:
                seed = random.SystemRandom().randrange(10**9) if real_time else 0
            host = cls(mission, secrets, seed, watch, persist, real_time, tell, lifeline)
        host._kernel.dry, host._admin._permits_what_is_asked = dry, dry and as_asked
        host._kernel.events.listeners = list(listeners)
        host._watcher.hears_events = not _fast
        try:
            with secrets.hidden_in_errors():
                host._begin(plugins or {}, explain)
        except BaseException:
            host._kernel.events.listeners = []
            host.close()
            raise
        return host

    @property
    def name(self) -> str:
        return self._edited.mission.name

    @property
    def seed(self) -> int:
        """What decides all of the run's random numbers."""
        return self._kernel.seed

    @property
    def tick_rate(self) -> float:
        return self._kernel.clock.tick_rate

    @property
    def failures(self) -> int:
        """How many `mod_failed` events there have been."""
        return self._kernel.failures

    def now(self) -> float:
        return self._kernel.clock.now

    def step(self, dt: float) -> None:
        """Run one frame, `dt` seconds after the last."""
        if not 0 <= dt < math.inf:
            raise HardpointError(f"step needs a number of seconds from 0 up, not {dt}.")
        self._frames.step(dt)

    def run(self, seconds: float | None = None, speed: float | None = 1.0) -> None:
        """Step one tick at a time, for `seconds` or until `stop`. A `speed` of None never waits."""
        with self._monitor.with_alarm():
            self._frames.run(seconds, speed)

    def advance(self, seconds: float) -> None:
        """Run for `seconds` of mission time without waiting."""
        self.run(seconds, speed=None)

    def stop(self) -> None:
        """Make `run` return after the current frame."""
        self._frames.is_stopping = True

    @host_use
    def use(self, name: str) -> Any:
        """A service. The events that a call causes are delivered before it returns."""
        self._kernel.services.require(name)
        return ServiceHandle(name, partial(self._entrance.call, self._kernel.services.call, self._kernel.host))

    def on(self, event: str, handler: Callable[[Any], object]) -> Handle:
        """Call `handler(data)` for each such event, before any mod's handlers."""
        kernel = self._kernel
        subscribe = partial(kernel.events.subscribe, kernel.host, event, handler)
        handle: Handle = kernel.runner.call_in_turn(kernel.host, subscribe)
        return handle

    def emit(self, event: str, data: object = None) -> None:
        """Send the game's own event, with a dot in its name, to the mods."""
        self._entrance.call(self._kernel.events.emit, self._kernel.host, event, data)

    def listen(self, listener: Listener) -> Handle:
        """Call `listener(emitted)` for every event."""
        return self._kernel.events.listen(listener)

    def reload(self, mod: str | None = None) -> None:
        """Take in every change on disk now. A `mod` that is named reloads even if it has not changed."""
        if self._frames.recorder and not self._entrance.is_busy:
            self._frames.recorder.begin_step(BETWEEN_FRAMES)
            self._frames.recorder.write(self._reloads.name, self._reloads.kind, [mod], sent=True)
        self._entrance.between_frames(self._admin.reload, mod)

    def state(self, mod: str) -> dict[Any, Any]:
        """A copy of a mod's `hp.state`."""
        slot = self._mods.slot(mod)
        memory = slot.running.memory() if slot.running else slot.memory
        state: dict[Any, Any] = thaw(unpack(memory.data), slot.running.runtime.classes() if slot.running else None)
        return state

    def mods(self) -> tuple[ModInfo, ...]:
        """The mods, in load order."""
        return self._mods.describe()

    def systems(self) -> tuple[SystemInfo, ...]:
        """The systems, in running order, with their diagnostics."""
        systems: tuple[SystemInfo, ...] = self._entrance.call(self._admin.systems)
        return systems

    def unasked(self) -> list[Unasked]:
        """In a `dry` host: what mods have used without asking for it in their `mod.toml`."""
        return self._admin._unasked.all()

    def profile(self) -> "Profiler":
        """Start measuring every handler, timer and system. Ask the result for its `report()` before closing."""
        from hardpoint.limits.profiler import Profiler

        return Profiler(self._kernel, self._mods.running)

    def close(self) -> None:
        """Stop every mod and plugin. Harmless the second time."""
        if not self._entrance.is_closed:
            try:
                with self._monitor.with_alarm():
                    self._entrance.between_frames(self._shut_down)
            finally:
                self._entrance.is_closed = not self._entrance.is_busy
                if self._entrance.is_closed and (journal := self._frames.recorder or self.replay):
                    journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _run_until(self, arrived: Callable[[], bool]) -> bool:
        """Step without waiting. False if `stop` came first."""
        with self._monitor.with_alarm():
            return self._frames.run_until(arrived)

    def _begin(self, plugins: Mapping[str, type], explain: Callable[[str], object] | None) -> None:
        if self.replay:
            self.replay.attach(self._kernel, self._mods, self.stop)
            self._admin.replay = ReplayControls(self._kernel, self.replay, self._mods, self._checkpoints)
        else:
            recorder = Recorder(self._kernel, self._edited.mission, self._edited.secrets)
            self._frames.recorder = self._admin._recorder = recorder
        if explain or Host._debugger:
            from hardpoint.inspection.inspector import Inspector

            inspector = Inspector(self._kernel, self._languages, self._admin.debugger_views, explain)
            if Host._debugger:
                Host._debugger(inspector)
            if self._admin.replay:
                inspector.on_explained = self._admin.replay.note_values
        with self._monitor.with_alarm():
            self._entrance.between_frames(self._start, plugins)
        if self._admin.replay:
            self._admin.replay.start = self.now()
        self._admin._recorder = None
        if self._frames.recorder and not self._frames.recorder.is_kept():
            self._frames.recorder = None

    def _start(self, plugins: Mapping[str, type]) -> None:
        self._edited.scan()
        self._read_switches()
        self._lock_state()  # before a plugin touches any file
        mods = {id: listing.snapshot.path for id, listing in self._mods.listings.by_id.items()}
        self._plugins.start(self._edited.mission, self._admin, plugins, mods)
        self._mods.plugin_versions = self._plugins.versions
        self._mods.plugins_mods = self._plugins.offers.mods
        if self._mods.plugins_mods:
            self._watcher.targets.more_roots = list(self._mods.plugins_mods)
            self._edited.scan()
        self._edited.check_ids(self._edited.mission)
        self._lock_state()  # a plugin may have brought a persistent mod
        self._kernel.run_posted()
        self._kernel.door.open(ticked=False)
        self._mods.update(self._edited.mission)
        self._changes.look()

    def _read_switches(self) -> None:
        kernel, file = self._kernel, self._switch_file
        switches = kernel.door.ask(SWITCHES, Switches, file.read if file else Switches, Switches())
        self._mods.switches = copy.deepcopy(switches)  # a journal has yet to pack its own
        if file:
            kernel.lifeline.tell(data_folder=str(self._edited.mission.data_dir))
            self._mods.on_switched = lambda: file.write(self._mods.switches)
        for crash in kernel.lifeline.crashes:
            self._persistence.warn(f"{crash.mod or 'the host'} {crash.what}, so the host has been started again.")
        for id in [id for id, is_on in switches.enabled.items() if not is_on and id in self._mods.listings.by_id]:
            kernel.log(f"{id} is still switched off. `hardpoint ctl enable {id}` starts it.")

    def _lock_state(self) -> None:
        if self._mods.listings.persistent() - set(self._edited.mission.disabled):
            self._persistence.open()

    def _shut_down(self) -> None:
        if self._frames.recorder:
            self._frames.recorder.begin_step(STOP)
        elif self.replay:
            self.replay.begin_stop()
        self._watcher.close()
        self._admin.stopping = True
        try:
            self._mods.stop_all("the host is stopping")
        finally:
            self._monitor.close()
            self._checkpoints._take_last()
            if self._switch_file:
                self._switch_file.close()
            self._persistence.close()
            self._changes.close()
        self._kernel.background.close()
        self._kernel.run_posted()
        self._kernel.door.open(ticked=False)
        self._kernel.settle()
        self._kernel.retire(self._kernel.host)
        self._plugins.stop()
