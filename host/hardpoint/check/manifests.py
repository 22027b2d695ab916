"""Each mod's manifest, settings and dependencies."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hardpoint.check.broken_toml import read_leniently
from hardpoint.check.checked_mission import CheckedMission
from hardpoint.check.exclusions import Exclusions
from hardpoint.check.problems import Problems
from hardpoint.core.errors import BadValue, MissionError
from hardpoint.mission.toml_file import TomlFile
from hardpoint.mods import files
from hardpoint.mods.dependencies import cycle_in_words, load_order, unfit_optionals, wanted, why_unmet
from hardpoint.mods.draft import Draft, prepare
from hardpoint.mods.manifest import Manifest, default_id, manifest_from, misplaced_persist


class FoundMod(NamedTuple):
    manifest: Manifest
    """Without its mistakes."""
    file: TomlFile
    draft: Draft | None
    """None if it is disabled, or has nothing to run."""


def find_mods(mission: CheckedMission, problems: Problems) -> Iterator[FoundMod]:
    for snapshot in files.snapshots_in(mission.mod_roots):
        file = read_leniently(*snapshot.manifest_file(), problems)
        manifest = _manifest(file, snapshot, problems)
        if warning := misplaced_persist(manifest):
            problems.add(warning, file.place(["settings", "persist"]), "warning")
        enabled = manifest.id not in mission.disabled
        yield FoundMod(manifest, file, _draft(snapshot, manifest, mission, problems) if enabled else None)


def check_dependencies(
    mods: Mapping[str, FoundMod], mission: CheckedMission, plugins: Mapping[str, str], problems: Problems
) -> None:
    versions = {**plugins, **{id: mod.manifest.version for id, mod in mods.items()}}
    enabled = {id: mod.manifest for id, mod in mods.items() if id not in mission.disabled}
    for id, chain in load_order(enabled)[1].items():
        place = mods[id].file.place(["requires", chain[1]])
        problems.add(f"{cycle_in_words(chain)} Drop one of those.", place)
    for id, manifest in enabled.items():
        for other, needed in manifest.requires.items():
            place = mods[id].file.place(["requires", other])
            if other in mods and other not in enabled:
                problems.add(f"{id} needs {wanted(other, needed)}, which is in mission.disabled.", place)
            elif unmet := why_unmet(other, needed, versions.get(other), versions.keys() - {id}):
                problems.add(f"{id} needs {unmet}", place)
        for other, warning in unfit_optionals(manifest, versions.get).items():
            problems.add(warning, mods[id].file.place(["optional", other]), "warning")


def _manifest(file: TomlFile, snapshot: files.Snapshot, problems: Problems) -> Manifest:
    exclusions = Exclusions(problems)

    def read() -> Manifest:
        try:
            return manifest_from(exclusions.filter(file.data), snapshot)
        except BadValue as filtered:
            error = exclusions.as_written(filtered)
            raise MissionError(str(error), file.place(error.path), error.path) from None

    try:
        return exclusions.collect(read)
    except MissionError:
        return Manifest(default_id(snapshot))


def _draft(snapshot: files.Snapshot, manifest: Manifest, mission: CheckedMission, problems: Problems) -> Draft | None:
    if snapshot.problem:
        problems.add_error(snapshot.problem)
        return None
    try:
        return mission.exclusions.collect(lambda: prepare(snapshot, manifest, mission))
    except MissionError:
        return None
