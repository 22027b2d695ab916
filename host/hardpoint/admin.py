"""What an admin can do to a running host. `Host` and plugins both go through this."""

from collections.abc import Callable
from pathlib import Path

from hardpoint.core.errors import HardpointError, LimitExceeded
from hardpoint.core.events import Listener
from hardpoint.core.kernel import Kernel
from hardpoint.core.ownership import Handle
from hardpoint.core.systems import SystemInfo
from hardpoint.lua.runtime import LuaRuntime
from hardpoint.mods.manager import ModManager
from hardpoint.mods.saves import Saves
from hardpoint.mods.slot import ModInfo


class Admin:
    """A plugin calls `reload`, `set_enabled` and `evaluate` between frames, from `hp.post`."""

    def __init__(
        self,
        kernel: Kernel,
        mods: ModManager,
        saves: Saves,
        real_time: bool,
        tell: Callable[[str], object],
        stop: Callable[[], None],
    ) -> None:
        self.real_time = real_time
        """Whether the host is being run in real time, for people to watch."""
        self.watching = False
        """Whether saved files are to take effect."""
        self.dry = False
        """Whether the host was started only to be checked. Then open no port, reach no server and write no file."""
        self.tell = tell
        """Shows text to whoever started the host, and to nobody else: it is no event, so it can hold a secret."""
        self._stop = stop
        self._kernel = kernel
        self._mods = mods
        self._saves = saves

    @property
    def mission_name(self) -> str:
        return self._saves.mission.name

    @property
    def mission_folder(self) -> Path:
        return self._saves.mission.folder

    def mods(self) -> tuple[ModInfo, ...]:
        """The mods, in load order."""
        return self._mods.describe()

    def systems(self) -> tuple[SystemInfo, ...]:
        """The systems, in running order, with their diagnostics."""
        return self._kernel.systems.describe()

    def listen(self, listener: Listener) -> Handle:
        """Call `listener(emitted)` for every event."""
        events = self._kernel.events
        events.listeners = [*events.listeners, listener]

        def cancel() -> None:
            events.listeners = [each for each in events.listeners if each is not listener]

        return Handle(cancel)

    def stop(self) -> None:
        """End the run after this frame."""
        self._stop()

    def reload(self, mod: str | None = None) -> None:
        """Take in every change on disk now. A `mod` that is named reloads even if it has not changed."""
        self._saves.apply(self._saves.watcher.scan(), saved=False, forced=[mod] if mod else [])
        if mod:
            self._mods.slot(mod)

    def set_enabled(self, mod: str, enabled: bool) -> None:
        """Override `mission.disabled` for the rest of this run."""
        self._mods.enabled[self._mods.slot(mod).id] = enabled
        self._mods.update(self._saves.mission)

    def evaluate(self, mod: str, code: str) -> str:
        """Run Lua in a mod's sandbox, under its limits, and give the results as text."""
        version = self._mods.slot(mod).running
        if version is None or not isinstance(version.runtime, LuaRuntime):
            raise HardpointError(f"{mod} is {'a Python mod' if version else 'not running'}; choose a running Lua mod.")
        try:
            return str(self._kernel.runner.call(version.owner, version.runtime.evaluate, (code,)))
        except LimitExceeded as breach:
            raise HardpointError(breach.problem) from None
