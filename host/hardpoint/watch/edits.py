"""Applies saved files: mods go to their manager, and a saved mission file replaces the settings."""

import contextlib
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from hardpoint.core.errors import MissionError, nearest_name, suggest
from hardpoint.core.faults import failure
from hardpoint.core.kernel import Kernel
from hardpoint.core.records import ModFailed
from hardpoint.mission.mission import Mission
from hardpoint.mission.secret_settings import SecretSettings
from hardpoint.mission.text import complaint_about_encoding
from hardpoint.mission.toml_file import TomlFile
from hardpoint.mods.files import MANIFEST, Snapshot
from hardpoint.mods.listings import Listings
from hardpoint.mods.lock import Permitted, permitted_by, read_lock
from hardpoint.mods.manager import ModManager
from hardpoint.mods.manifest import Manifest, reserved_ids
from hardpoint.watch.plugin_files import PluginFiles
from hardpoint.watch.records import Edits, PlainSnapshots, pack, unpack
from hardpoint.watch.watcher import Changes, FileWatcher

SCAN = "host.scan"


class EditedFiles:
    def __init__(
        self,
        kernel: Kernel,
        mission: Mission,
        mods: ModManager,
        watch: bool,
        settings_changed: Callable[[Mission], None],
        secrets: SecretSettings,
    ) -> None:
        self.mission = mission
        self.secrets = secrets
        self.refused_settings: tuple[ModFailed, ...] = ()
        self.permitted: dict[str, Permitted] = {}
        """By mod, what `mods.lock` permits."""
        warnings = kernel.door.add(kernel.host, "watcher_warnings", str, partial(kernel.warn, kernel.host))
        self._warn = partial(kernel.door.send, warnings)
        self._has_read_lock = False
        self.watcher = FileWatcher(mission, watch, self._warn)
        self.plugin_files = PluginFiles(kernel, self.watcher)
        self._kernel = kernel
        self._mods = mods
        self._settings_changed = settings_changed
        self._complaints: dict[tuple[Path, str], str | None] = {}
        self._edits = kernel.door.add(kernel.host, "edits", Edits, self._apply)

    def send_saved(self) -> bool:
        """Queue at the door whatever has been saved whole. Returns whether there was any."""
        if changes := self.watcher.poll():
            self._kernel.door.send(self._edits, self._packed(changes))
        return self.plugin_files.send_saved() or bool(changes)

    def scan(self) -> None:
        """List the mods that are on disk now, and start none."""
        edits = self._every_file(())
        self._list_mods(edits.snapshots)
        self._permit(edits)

    def as_listed(self) -> Edits:
        """What a scan would give, had no file changed since it was last read."""
        snapshots = {each.snapshot.path: each.snapshot for each in self._mods.listings.all()}
        return Edits(pack(snapshots), saved=False, permitted=self.permitted)

    def reload(self, forced: tuple[str, ...]) -> None:
        """Take in every file as it is now."""
        self._apply(self._every_file(forced))

    def reload_in_two_steps(
        self, forced: tuple[str, ...], permitted: dict[str, Permitted] | None
    ) -> Callable[[], None]:
        """Mods that have gone run on until the result is called, so that one which no longer needs them never stops."""
        edits = self._every_file(forced)
        present: PlainSnapshots = {path: each for path, each in edits.snapshots.items() if each}
        gone: PlainSnapshots = {path: None for path in edits.snapshots if path not in present}
        permitted = edits.permitted if permitted is None else permitted
        self._apply(replace(edits, snapshots=present, permitted=self.permitted | (permitted or {})))
        return partial(self._apply, Edits(gone, saved=False, permitted=permitted))

    def _every_file(self, forced: tuple[str, ...]) -> Edits:
        def look() -> Edits:
            return replace(self._packed(self.watcher.scan()), saved=False, forced=forced)

        return self._kernel.door.ask(SCAN, Edits, look, Edits({}, saved=False, forced=forced))

    def _packed(self, changes: Changes) -> Edits:
        lock, permitted = self.mission.lock_file, None
        if lock and lock in changes:
            try:
                snapshot = changes.pop(lock)
                if snapshot and snapshot.problem:
                    raise snapshot.problem
                permitted = permitted_by(read_lock(lock, b"".join(snapshot.files.values()))) if snapshot else {}
            except MissionError as error:
                if not self._has_read_lock:
                    raise
                self._warn(f"{error} What it permitted before stays in force.")
        self._has_read_lock = True
        return Edits(pack(changes), permitted=permitted)

    def _permit(self, edits: Edits) -> bool:
        """Returns whether that changed anything."""
        if edits.permitted is None or edits.permitted == self.permitted:
            return False
        self.permitted = edits.permitted
        self._mods.untrusted = {id for id, each in edits.permitted.items() if not each.trusted}
        return True

    def _apply(self, edits: Edits) -> None:
        self._list_mods(edits.snapshots)
        if self._permit(edits):
            self._settings_changed(self.mission)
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
        snapshots = unpack(found)
        settings_files = [each for file in self.mission.files if (each := snapshots.pop(file, None))]
        for id, error in self._mods.listings.update(snapshots):
            self._kernel.report(failure(id, "load", error))
        if not self._kernel.door.playback:  # which has only stand-ins
            self._learn_secrets(settings_files)
        self._name_ambiguous_text(found)

    def _name_ambiguous_text(self, found: PlainSnapshots) -> None:
        for path, snapshot in unpack(found).items():
            for name, content in snapshot.files.items() if snapshot else ():
                complaint = snapshot and complaint_about_encoding(snapshot.shown(name), content)
                if complaint and complaint != self._complaints.get((path, name)):
                    self._kernel.warn(self._kernel.host, complaint)
                self._complaints[path, name] = complaint

    def _learn_secrets(self, settings_files: list[Snapshot]) -> None:
        """Before anything is checked or started, since even a refusal may quote a value."""
        settings = self.mission.layers.each()
        for file in settings_files:
            with contextlib.suppress(MissionError):
                settings += [TomlFile(file.path, content).data for content in file.files.values()]
        learn_secrets(self.secrets, settings, self._mods.listings)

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
            if present := self._mods.listings.once_called(id):
                problem = f"the mod '{id}' is now called '{present}', whatever version its zip is. Write that here."
                raise MissionError(problem, mission.layers.place(path), path)
            problem = f"there is no mod or plugin '{id}'. {suggest(id, known)}"
            error = MissionError(problem, mission.layers.place(path), path)
            if (
                len(path) == 1
                and id not in mission.disabled
                and (nearest_name(id, known) or id in mission.overridden_ids)
            ):
                raise error
            self._kernel.warn(self._kernel.host, str(error))


def learn_secrets(secrets: SecretSettings, settings: Iterable[Mapping[str, Any]], listings: Listings) -> None:
    mods = listings.all()
    manifests = [each.manifest for each in mods if isinstance(each.manifest, Manifest)]
    secrets.learn(
        [*settings, {each.id: each.settings for each in manifests if each.settings}],
        [(each.id, *secret.split(".")) for each in manifests for secret in each.secrets],
        [text for each in mods for name, text in each.snapshot.files.items() if name.lower() != MANIFEST],
    )
