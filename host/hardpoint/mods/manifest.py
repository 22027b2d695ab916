"""`mod.toml`: a mod's id, version, dependencies and default settings."""

import functools
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import msgspec
from packaging.version import InvalidVersion, Version

from hardpoint.core.errors import BadValue, Item, MissionError, Place, suggest
from hardpoint.core.installed import built_in_plugins
from hardpoint.core.records import Record
from hardpoint.core.values.plain import copy_plain
from hardpoint.core.values.shapes import shape_of
from hardpoint.mission.text import shown
from hardpoint.mission.toml_file import TomlFile
from hardpoint.mods.files import MANIFEST, Snapshot
from hardpoint.mods.packages import is_requirement
from hardpoint.mods.permissions import Permissions


@functools.cache
def reserved_ids() -> frozenset[str]:
    """The ids that no mod may have: those of the host's own tables, and of the built-in plugins."""
    return frozenset({"host", "mission", *(each.name for each in built_in_plugins())})


def id_is_taken(id: str, mod: Path) -> MissionError:
    return MissionError(
        f"the id '{id}' is taken by a plugin. Rename the mod, and its table in mission.toml. To keep "
        f"its saved state, then run `hardpoint state restore NEW_ID --from {id}`.",
        Place(shown(mod)),
    )


class Manifest(Record, frozen=True):
    id: str = ""
    """Lower-case letters, digits and `_`. By default, the folder's name."""
    version: str = "0"
    """As `1.2.0`."""
    description: str = ""
    """What the mod does, in a line."""
    lua: Literal["5.1", "5.4"] = "5.1"
    """The version of Lua that it runs on."""
    api: str | None = None
    """The name of a plugin's Lua API, to run the mod in."""
    scripts: tuple[str, ...] = ()
    """Lua files to run, in order, in place of `main.lua`."""
    library: bool = False
    """Mods that require it may load its modules, as `its_id.module`. It needs no main file."""
    packages: tuple[str, ...] = ()
    """Python packages that must be installed before it starts, as `requests>=2`."""
    persist: bool = False
    """Keep `hp.state` across restarts too."""
    requires: dict[str, str] = {}  # noqa: RUF012 (msgspec copies an empty default)
    """Mods or plugins that it needs, each with a version such as `>=2.0` or `*`."""
    optional: dict[str, str] = {}  # noqa: RUF012
    """Mods that load first if they are there."""
    settings: dict[str, Any] | None = None
    """Defaults, each of which gives its setting's type. Without this table, any setting is accepted."""
    secrets: tuple[str, ...] = ()
    """Settings to hide from logs and journals, besides those whose names say so. `a.b` is `b` in the table `a`."""
    permissions: Permissions | None = None
    """What it asks for. `hardpoint mods add` shows this to the admin, and only the answer permits anything."""
    sources: dict[str, str] = {}  # noqa: RUF012
    """Where `hardpoint mods add` gets the mods in `requires`: an address each, or a ready-made mod's name."""

    def settings_with(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The defaults, overridden by `given`. Each default gives its setting's type."""
        try:
            return dict(copy_plain(given) if self.settings is None else _like(self.settings, given))
        except BadValue as error:
            raise error.inside(self.id) from None


def misplaced_persist(manifest: Manifest) -> str | None:
    """A line that is added at the end of the file falls under its last heading."""
    if (manifest.settings or {}).get("persist") is True and not manifest.persist:
        remedy = f"To keep {manifest.id}'s state, move it to the top of its mod.toml."
        return f"under [settings], persist is only a setting. {remedy}"
    return None


def default_id(snapshot: Snapshot) -> str:
    is_file = snapshot.single_file or snapshot.zipped
    return as_id(snapshot.name or (snapshot.path.stem if is_file else snapshot.path.name))


def as_id(name: str) -> str:
    letters = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    # A name in another script folds to its code points, so that two such mods keep two ids.
    return re.sub(r"[^a-z0-9_]", lambda c: f"u{ord(c[0]):x}" if c[0].isalpha() else "_", letters)


def read_manifest(snapshot: Snapshot) -> Manifest:
    if snapshot.problem:
        raise snapshot.problem
    if snapshot.single_file or not snapshot.find(MANIFEST):
        return Manifest(default_id(snapshot))
    file = TomlFile(*snapshot.manifest_file())
    with file.locating():
        return manifest_from(file.data, snapshot)


def manifest_from(table: Mapping[str, Any], snapshot: Snapshot) -> Manifest:
    manifest: Manifest = shape_of(Manifest).convert(table, None)
    _check(manifest)
    return manifest if manifest.id else msgspec.structs.replace(manifest, id=default_id(snapshot))


def place_in_manifest(snapshot: Snapshot, *keys: str) -> Place:
    return TomlFile(*snapshot.manifest_file()).place(keys)


def satisfies(version: str, wanted: str) -> bool:
    """Raises ValueError if `wanted` is malformed."""
    from packaging.specifiers import SpecifierSet  # slow to import, and most mods require nothing

    wanted = wanted.strip()
    specifier = f"=={wanted}" if wanted[:1].isdigit() else "" if wanted == "*" else wanted
    return SpecifierSet(specifier).contains(version, prereleases=True)


def check_version(version: str) -> None:
    try:
        Version(version)
    except InvalidVersion:
        raise BadValue(f"must look like \"1.2.0\", not '{version}'", "version") from None


def _check(manifest: Manifest) -> None:
    if not re.fullmatch(r"[a-z0-9_]*", manifest.id):
        raise BadValue(f"must be lower-case letters, digits and _, not '{manifest.id}'", "id")
    check_version(manifest.version)
    for index, package in enumerate(manifest.packages):
        if not is_requirement(package):
            problem = f'must look like "requests" or "requests>=2", not \'{package}\''
            raise BadValue(problem, "packages", Item(index))
    for index, secret in enumerate(manifest.secrets):
        if manifest.settings is not None and (name := secret.partition(".")[0]) not in manifest.settings:
            problem = f"names '{name}', which is not one of this mod's settings. {suggest(name, manifest.settings)}"
            raise BadValue(problem, "secrets", Item(index))
    for id in manifest.sources.keys() - manifest.requires.keys() - manifest.optional.keys():
        raise BadValue(f"is not in `requires`. {suggest(id, manifest.requires)}", "sources", id)
    for table, needs in (("requires", manifest.requires), ("optional", manifest.optional)):
        for id, wanted in needs.items():
            try:
                satisfies("0", wanted)
            except ValueError:
                raise BadValue(f'must look like ">=2.0", ">=2,<3" or "*", not \'{wanted}\'', table, id) from None


def _like(default: Any, value: Any) -> Any:
    """`value`, checked to be of the same type as `default`. An empty list or table takes anything."""
    value = shape_of(type(default)).convert(value, None)
    if isinstance(default, dict) and default:
        pairs = [(key, default.get(key), item) for key, item in value.items()]
    elif isinstance(default, list) and len({type(item) for item in default} - {dict}) == 1:
        pairs = [(Item(index), default[0], item) for index, item in enumerate(value)]
    else:
        return value
    for key, example, item in pairs:
        if example is None:
            raise BadValue(f"is not one of this mod's settings. {suggest(key, default)}", key)
        try:
            value[key] = _like(example, item)
        except BadValue as error:
            raise error.inside(key) from None
    return default | value if isinstance(default, dict) else value
