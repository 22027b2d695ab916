"""Applies saved files: mods go to their manager, and a saved mission file replaces the settings."""

from collections.abc import Callable, Sequence

from hardpoint.core.errors import MissionError, nearest_name, suggest
from hardpoint.core.faults import failure
from hardpoint.core.kernel import Kernel
from hardpoint.mission.mission import Mission
from hardpoint.mods.manager import ModManager
from hardpoint.mods.manifest import reserved_ids
from hardpoint.mods.watcher import Changes, Watcher


class Saves:
    def __init__(
        self,
        kernel: Kernel,
        mission: Mission,
        mods: ModManager,
        watch: bool,
        settings_changed: Callable[[Mission], None],
    ) -> None:
        self.mission = mission
        self.watcher = Watcher(mission, live=watch)
        self._kernel = kernel
        self._mods = mods
        self._settings_changed = settings_changed

    def apply(self, changes: Changes, saved: bool = True, forced: Sequence[str] = ()) -> None:
        self.list_mods(changes)
        if any(file in changes for file in self.mission.files):
            roots = self.mission.mod_roots
            self._reread_mission()
            if self.mission.mod_roots != roots:
                self.list_mods(self.watcher.scan())
        self._mods.update(self.mission, changes if saved else (), forced)

    def list_mods(self, changes: Changes) -> None:
        snapshots = {path: each for path, each in changes.items() if path not in self.mission.files}
        for id, error in self._mods.catalogue.update(snapshots):
            self._kernel.report(failure(id, "load", error))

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
        known = {"host", "mission", *self._mods.plugin_versions, *self._mods.catalogue.by_id}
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
