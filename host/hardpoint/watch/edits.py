"""Applies saved files: mods go to their manager, and a saved mission file replaces the settings."""

from collections.abc import Callable, Collection
from pathlib import Path

from hardpoint.core.errors import MissionError, nearest_name, suggest
from hardpoint.core.faults import failure
from hardpoint.core.kernel import Kernel
from hardpoint.core.records import ModFailed
from hardpoint.mission.mission import Mission
from hardpoint.mods.manager import ModManager
from hardpoint.mods.manifest import reserved_ids
from hardpoint.watch.plugin_files import PluginFiles
from hardpoint.watch.records import Edits, PlainSnapshots, pack, unpack
from hardpoint.watch.watcher import FileWatcher


class EditedFiles:
    def __init__(
        self,
        kernel: Kernel,
        mission: Mission,
        mods: ModManager,
        watch: bool,
        settings_changed: Callable[[Mission], None],
        mods_listed: Callable[[Collection[str]], None],
    ) -> None:
        self.mission = mission
        self.refused_settings: tuple[ModFailed, ...] = ()
        self.watcher = FileWatcher(mission, live=watch)
        self.plugin_files = PluginFiles(kernel, self.watcher)
        self._kernel = kernel
        self._mods = mods
        self._settings_changed = settings_changed
        self._mods_listed = mods_listed
        self._edits = kernel.door.add(kernel.host, "edits", Edits, self._apply)

    def send_saved(self) -> bool:
        """Queue at the door whatever has been saved whole. Returns whether there was any."""
        if changes := self.watcher.poll():
            self._kernel.door.send(self._edits, Edits(pack(changes)))
        return self.plugin_files.send_saved() or bool(changes)

    def scan(self) -> None:
        """List the mods that are on disk now, and start none."""
        self._list_mods(self._every_file(()).snapshots)

    def reload(self, forced: tuple[str, ...]) -> None:
        """Take in every file as it is now."""
        self._apply(self._every_file(forced))

    def _every_file(self, forced: tuple[str, ...]) -> Edits:
        def look() -> Edits:
            return Edits(pack(self.watcher.scan()), saved=False, forced=forced)

        return self._kernel.door.ask("host.scan", Edits, look, Edits({}, saved=False, forced=forced))

    def _apply(self, edits: Edits) -> None:
        self._list_mods(edits.snapshots)
        if any(str(file) in edits.snapshots for file in self.mission.files):
            roots, failures = self.mission.mod_roots, self._kernel.last_failure
            before = dict(failures)
            self._reread_mission()
            # The whole file may be refused, or one plugin's table.
            self.refused_settings = tuple(each for id, each in failures.items() if each is not before.get(id))
            if self.mission.mod_roots != roots:
                self.scan()
        self._mods.update(self.mission, set(map(Path, edits.snapshots)) if edits.saved else (), edits.forced)

    def _list_mods(self, found: PlainSnapshots) -> None:
        snapshots = {path: each for path, each in unpack(found).items() if path not in self.mission.files}
        for id, error in self._mods.listings.update(snapshots):
            self._kernel.report(failure(id, "load", error))
        self._mods_listed(self._mods.listings.by_id)

    def _reread_mission(self) -> None:
        try:
            mission = self.mission.reread()
            mission.check_mod_roots()
            self.check_ids(mission)
        except MissionError as error:
            self._kernel.report(failure("mission", "reload", error, "The old settings stay in force."))
            return
        for key in ("tick_rate", "data_dir", "save_interval"):
            if getattr(mission.host, key) != getattr(self.mission.host, key):
                self._kernel.warn(self._kernel.host, f"the new host.{key} takes effect at the next start.")
        self.mission = mission
        self.watcher.targets.mission = mission
        self._settings_changed(mission)

    def check_ids(self, mission: Mission) -> None:
        """A near miss is a slip. Anything else may be settings for a mod that is absent for now."""
        known = {"host", "mission", *self._mods.plugin_versions, *self._mods.listings.by_id}
        named = [(id, [id]) for id in mission.layers.ids()]
        named += [(id, ["mission", "disabled"]) for id in mission.disabled]
        named += [(id, ["host", "mod_limits", id]) for id in mission.host.mod_limits]
        for id, path in named:
            mission.layers.table(id)
            if id in known or id in reserved_ids() or self._mods.has_known(id):
                continue
            problem = f"there is no mod or plugin '{id}'. {suggest(id, known)}"
            error = MissionError(problem, mission.layers.place(path), path)
            if (
                len(path) == 1
                and id not in mission.disabled
                and (nearest_name(id, known) or id in mission.overridden_ids)
            ):
                raise error
            self._kernel.warn(self._kernel.host, str(error))
