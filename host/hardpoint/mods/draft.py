"""A mod's files and settings, checked and ready to start."""

from pathlib import PurePosixPath
from typing import Any, NamedTuple

from hardpoint.core.errors import MissionError, Place, suggest
from hardpoint.core.limits import Limits
from hardpoint.mission.mission import Mission
from hardpoint.mission.text import read_text, shown
from hardpoint.mods.files import MAINS, MANIFEST, Snapshot
from hardpoint.mods.manifest import Manifest


class Draft(NamedTuple):
    manifest: Manifest
    settings: dict[str, Any]
    limits: Limits
    main: str
    sources: dict[str, str]
    """The text of each file in the mod's language, by its name within the mod."""
    shown: dict[str, str]
    """Each of those files as the user would type it."""
    scripts: list[str]
    """The files that its start runs."""

    @property
    def language(self) -> str:
        return "lua" if self.main.lower().endswith(".lua") else "python"


def prepare(snapshot: Snapshot, manifest: Manifest, mission: Mission) -> Draft:
    main = _scripts(snapshot, manifest)[0] if manifest.scripts else _main(snapshot)
    if manifest.api and (manifest.lua != "5.1" or not main.lower().endswith(".lua")):
        raise MissionError("has an `api`, so it must be written in Lua 5.1.", Place(snapshot.shown(MANIFEST)))
    suffix = PurePosixPath(main).suffix.lower()
    sources = {name: read_text(data) for name, data in snapshot.files.items() if name.lower().endswith(suffix)}
    settings = mission.layers.read(manifest.id, manifest.settings_with)
    names = {name: snapshot.shown(name) for name in sources}
    return Draft(
        manifest, settings, mission.limits(manifest.id), main, sources, names, _scripts(snapshot, manifest) or [main]
    )


def _scripts(snapshot: Snapshot, manifest: Manifest) -> list[str]:
    found = [snapshot.find(name.replace("\\", "/")) or "" for name in manifest.scripts]
    for name, file in zip(manifest.scripts, found, strict=True):
        if not file.lower().endswith(".lua"):
            advice = suggest(name, [each for each in snapshot.files if each.lower().endswith(".lua")])
            raise MissionError(
                f"scripts: '{name}' is no Lua file in this mod. {advice}", Place(snapshot.shown(MANIFEST))
            )
    return found


def _main(snapshot: Snapshot) -> str:
    place = Place(shown(snapshot.path))
    if snapshot.single_file:
        if not snapshot.path.name.lower().endswith((".lua", ".py")):
            raise MissionError("is not a mod: a mod is a .lua file, a .py file, a folder or a .zip.", place)
        return snapshot.path.name
    mains = [name for name in map(snapshot.find, MAINS) if name]
    if not mains:
        where, whose = (" at its root or in one top folder", "its") if snapshot.zipped else ("", "the folder's")
        raise MissionError(
            f"has no main.lua or main.py{where}. Add one, or start {whose} name with _ if it is not a mod.", place
        )
    if len(mains) > 1:
        raise MissionError("has both main.lua and main.py; keep one.", place)
    return mains[0]
