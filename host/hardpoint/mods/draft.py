"""A mod's files and settings, checked and ready to start."""

import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from hardpoint.core.errors import MissionError, Place, suggest
from hardpoint.core.limits import Limits
from hardpoint.mission.mission import Mission
from hardpoint.mission.text import read_text, shown
from hardpoint.mods.files import MAINS, MANIFEST, Snapshot
from hardpoint.mods.manifest import Manifest, place_in_manifest
from hardpoint.mods.packages import complaint_about
from hardpoint.runtimes.protocol import Code

_SUFFIXES = (".lua", ".py")


class Draft(NamedTuple):
    manifest: Manifest
    settings: dict[str, Any]
    limits: Limits
    main: str
    sources: dict[str, str]
    """The text of each file in the mod's language, by its name within the mod. A library may have both languages."""
    shown: dict[str, str]
    """Each of those files as the user would type it."""
    scripts: list[str]
    """The files that its start runs. A library may have none; its `main` is then its first file."""
    libraries: Mapping[str, "Draft"] = {}
    """By id, the libraries that it requires, theirs included. They are filled in as it starts."""

    @property
    def language(self) -> str:
        return language_of(self.main)

    @property
    def digest(self) -> int:
        return zlib.crc32(repr((sorted(self.sources.items()), self.settings, self.limits)).encode())

    @property
    def code(self) -> Code:
        libraries = {id: library.code_in(self.language) for id, library in self.libraries.items()}
        own = self.code_in(self.language)
        if self.manifest.library and self.scripts:  # its modules name each other as its users do
            libraries[self.manifest.id] = own
        return own._replace(libraries=libraries)

    def code_in(self, language: str) -> Code:
        sources = {name: text for name, text in self.sources.items() if language_of(name) == language}
        scripts = [name for name in self.scripts if language_of(name) == language]
        return Code(language, scripts, sources, self.shown, self.manifest.lua, self.manifest.api)

    def shows(self, file: str) -> bool:
        """Whether this is one of its files or its libraries', as the user would type it."""
        return any(file in draft.shown.values() for draft in (self, *self.libraries.values()))


def language_of(name: str) -> str:
    return "lua" if name.lower().endswith(".lua") else "python"


def prepare(snapshot: Snapshot, manifest: Manifest, mission: Mission) -> Draft:
    only_modules = manifest.library and not any(map(snapshot.find, MAINS))
    scripts = _scripts(snapshot, manifest) or ([] if only_modules else [_main(snapshot)])
    main = scripts[0] if scripts else _first_module(snapshot)
    if manifest.api and (manifest.lua != "5.1" or not main.lower().endswith(".lua")):
        raise MissionError("has an `api`, so it must be written in Lua 5.1.", Place(snapshot.shown(MANIFEST)))
    if complaint := complaint_about(manifest.packages):
        raise MissionError(complaint, place_in_manifest(snapshot, "packages"))
    suffix = _SUFFIXES if manifest.library else main[main.rindex(".") :].lower()
    sources = {name: read_text(data) for name, data in snapshot.files.items() if name.lower().endswith(suffix)}
    settings = mission.layers.read(manifest.id, manifest.settings_with)
    names = {name: snapshot.shown(name) for name in sources}
    return Draft(manifest, settings, mission.limits(manifest.id), main, sources, names, scripts)


def _first_module(snapshot: Snapshot) -> str:
    modules = [name for name in snapshot.files if name.lower().endswith(_SUFFIXES)]
    if not modules:
        raise MissionError("is a library with no .lua or .py file. Add one.", Place(shown(snapshot.path)))
    return min(modules)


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
    if snapshot.zipped and len(snapshot.files) == 1 and not snapshot.find(MANIFEST):
        return next(iter(snapshot.files))
    if not mains:
        inner = sorted({name.rpartition("/")[0] for name in snapshot.files if name.lower().rpartition("/")[2] in MAINS})
        remedy = f"Move {' or '.join(inner)} up into the mods folder" if inner else "Add one"
        raise MissionError(f"has no main.lua or main.py. {remedy}, or start its name with _ if it is not a mod.", place)
    if len(mains) > 1:
        raise MissionError("has both main.lua and main.py; keep one.", place)
    return mains[0]
