"""What an admin can do to a running host. `Host` and plugins both go through this."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hardpoint.checkpoints import Checkpoints
from hardpoint.core.errors import HardpointError, MissionError
from hardpoint.core.events import Listener
from hardpoint.core.kernel import Kernel
from hardpoint.core.ownership import Handle
from hardpoint.core.records import ModFailed
from hardpoint.core.systems.schedule import SystemInfo
from hardpoint.journal.recorder import Recorder
from hardpoint.journal.writer import Writer
from hardpoint.mods.about import AboutMod, Permission, about
from hardpoint.mods.manager import ModManager
from hardpoint.mods.slot import ModInfo
from hardpoint.mods.unasked import UnaskedUses
from hardpoint.replay_controls import ReplayControls
from hardpoint.storage.persistence import Persistence
from hardpoint.watch.edits import EditedFiles

if TYPE_CHECKING:
    from hardpoint.mod_settings import ModSettings


class Admin:
    """A plugin calls `reload`, `set_enabled` and `evaluate` from an inlet's `receive`, or from `hp.post`."""

    def __init__(
        self,
        kernel: Kernel,
        mods: ModManager,
        edited: EditedFiles,
        persistence: Persistence,
        checkpoints: Checkpoints,
        real_time: bool,
        tell: Callable[[str], object],
        stop: Callable[[], None],
    ) -> None:
        self.real_time = real_time
        """Whether the host is being run in real time, for people to watch."""
        self.watching = False
        """Whether saved files are to take effect."""
        self.dry = False
        """Whether this is `hardpoint check`, which runs no frame. It is one of the reasons for `hp.dry`."""
        self.frame_seconds = 0.0
        """How long the last whole frame took, on the wall clock."""
        self.speed: float | None = None
        """The `speed` of the latest `Host.run`: None for full speed, or before the first."""
        self.live_links: list[str] = []
        """What plugins have named with `needs_real_time`."""
        self.tell = tell
        """Shows text to whoever started the host. It is no event, and is logged only if it begins `Warning: `."""
        self.stopping = False
        """Whether the run is over, and no frame follows."""
        self.last_words: list[Callable[[], Iterable[str]]] = []
        """Each gives lines that `hardpoint run` and `replay` print as they end, while the mods still run."""
        self.debugger_views: dict[str, Callable[[], object]] = {}
        """By its heading, each gives data that the debugger shows beside a mod's own. It must change nothing."""
        self.permission_lists: list[Callable[[str], Iterable[Permission]]] = []
        """Each gives what a mod asks of one plugin, and what that plugin allows it."""
        self.replay: ReplayControls | None = None
        """For a host that plays a journal."""
        self.checkpoints = checkpoints
        self._recorder: Recorder | None = None
        self._unasked = UnaskedUses(mods.listings)
        self._permits_what_is_asked = False
        self._stop = stop
        self._kernel = kernel
        self._mods = mods
        self._edited = edited
        self._persistence = persistence

    @property
    def mission_name(self) -> str:
        return self._edited.mission.name

    @property
    def mission_folder(self) -> Path:
        return self._edited.mission.folder

    @property
    def data_folder(self) -> Path:
        return self._edited.mission.data_dir

    @property
    def replaying(self) -> bool:
        """Whether a journal is being played. It is one of the reasons for `hp.dry`."""
        return self._kernel.door.playback is not None

    @property
    def supervisor(self) -> int | None:
        """The process id of `hardpoint run`, which outlives a crash of the host."""
        return self._kernel.lifeline.supervisor

    def crashes(self) -> dict[str, int]:
        """How often the host has crashed in this run, by the mod that caused it. An empty id stands for none."""
        return self._kernel.lifeline.crash_counts

    def record(self, open_writer: Callable[[dict[str, Any]], Writer]) -> None:
        """While starting: keep a journal of this run, from its very start. `open_writer` is given the header."""
        if self._recorder is None:
            raise HardpointError("a journal can be begun only as a host starts, and not in a replay.")
        self._recorder.keep(open_writer)

    def mods(self) -> tuple[ModInfo, ...]:
        """The mods, in load order."""
        return self._mods.describe()

    def about(self, mod: str) -> AboutMod:
        """Where a mod on disk came from, and its permissions."""
        permissions = (each for permissions_of in self.permission_lists for each in permissions_of(mod))
        lock_file = None if self.replaying else self._edited.mission.lock_file
        return self._kernel.secrets.hide(about(self._mods.listings.by_id[mod], lock_file, permissions))

    def settings(self, mod: str) -> "ModSettings":
        """A mod's settings as they are now, to show or to save. A save takes effect as any edit of the file does."""
        from hardpoint.mod_settings import ModSettings  # here, so that a start does not wait for tomlkit

        slot, failures = self._mods.slot(mod), self._kernel.last_failure
        if mod not in self._mods.listings.by_id:
            raise MissionError(f"{mod} has no settings, since its files were removed.")
        _, _, manifest = self._mods.listings.by_id[mod]
        if isinstance(manifest, MissionError):
            raise MissionError(str(manifest))
        running = slot.running.draft.settings if slot.running else None
        info = next(each for each in self.mods() if each.id == mod)
        return ModSettings(self._edited.mission, self._edited.secrets, manifest, info, running, failures.get("mission"))

    def refused_settings(self) -> tuple[ModFailed, ...]:
        """Why the latest save of the mission's files is not in force, in whole or in part. Empty after a good save."""
        return self._edited.refused_settings

    def systems(self) -> tuple[SystemInfo, ...]:
        """The systems, in running order, with their diagnostics."""
        return self._kernel.secrets.hide(self._kernel.systems.describe())

    def seconds_since_save(self) -> float | None:
        """Real seconds since saved state was last confirmed on disk, or None if nothing persists.

        It stays within a few seconds while saving works, even if no state changes. Safe from any thread.
        """
        return self._persistence.seconds_since_save()

    def listen(self, listener: Listener) -> Handle:
        """Call `listener(emitted)` for every event. An error in it is its plugin's failure."""
        runner = self._kernel.runner
        return self._kernel.events.listen(runner.isolated(runner.current, listener))

    def needs_real_time(self, link: str) -> None:
        """Name something live that the plugin is linked to, so that `--fast`, `--speed` and `--from` are refused."""
        self.live_links.append(link)
        self._edited.watcher.patient = True

    def restart_after_crashes(self) -> None:
        """The world is a live game's, so `hardpoint run` is to start the host again if it dies."""
        self._kernel.lifeline.tell(live=True)

    def stop(self) -> None:
        """End the run after this frame."""
        self._stop()

    def reload(self, mod: str | None = None) -> None:
        """Take in every change on disk now. A `mod` that is named reloads even if it has not changed."""
        self._edited.reload((mod,) if mod else ())
        if mod:
            self._mods.slot(mod)

    def set_enabled(self, mod: str, enabled: bool) -> None:
        """Override `mission.disabled`, over restarts too. Enabling also starts a mod that crashed the host."""
        self._mods.switch(self._edited.mission, mod, enabled)

    def evaluate(self, mod: str, code: str, on_print: Callable[[str], object] | None = None) -> str:
        """Run Lua in a mod's sandbox, and give the results as text. `on_print` hears each line that it logs.

        Code that passes one of the mod's limits is cut off with an error, and the mod runs on.
        """
        version = self._mods.slot(mod).running
        if version is None or not version.owner.alive:
            raise HardpointError(f"{mod} is not running; choose a running Lua mod.")
        hide = self._kernel.secrets.hide
        with self._edited.secrets.hidden_in_errors():
            return hide(version.runtime.evaluate(code, on_print and (lambda line: on_print(hide(line)))))
