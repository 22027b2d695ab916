"""A mission: where it is, which mods it runs, and everyone's settings."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, structs

from hardpoint.core.errors import BadValue, MissionError, Place, nearest_name
from hardpoint.core.limits import Limits
from hardpoint.core.records import Record
from hardpoint.core.values.shapes import convert
from hardpoint.mission.layers import Layers, Override
from hardpoint.mission.paths import from_setting, in_any_case, names_in
from hardpoint.mission.text import read_bytes, shown
from hardpoint.mission.toml_file import TomlFile

T = TypeVar("T")
DATA_FOLDER = ".hardpoint"
MISSION_FILE = "mission.toml"
LOCK_FILE = "mods.lock"


class MissionSettings(Record, frozen=True):
    name: str = ""
    """By default, the folder's name."""
    mods: tuple[str, ...] | None = None
    """Folders of mods, or single mods. By default, the folder `mods`."""
    disabled: tuple[str, ...] = ()
    """The ids of mods not to run."""


class HostSettings(Record, frozen=True):
    tick_rate: Annotated[float, Meta(ge=0.1, le=1000)] = 20
    """Ticks a second."""
    watch: Literal["events", "poll"] = "events"
    """How saves are noticed; `poll` uses no file events at all."""
    data_dir: str | None = None
    """Where state is saved. By default, `.hardpoint` in the mission's folder."""
    save_interval: Annotated[float, Meta(gt=0)] = 2
    """State that has changed is saved within this many seconds."""
    resume: bool = True
    """After a restart within a live game's round, go on from where the last run was."""
    limits: Limits = Limits()
    """What each mod may use."""
    mod_limits: dict[str, dict[str, Any]] = {}  # noqa: RUF012 (msgspec copies an empty default)
    """Other limits for single mods, by id."""


class Mission:
    """The mission's files as they were at one moment. `reread` gives them as they are now."""

    def __init__(self, path: Path, extra_mods: Sequence[Path], overrides: Sequence[Override]) -> None:
        self._given = (path := path.absolute(), [each.absolute() for each in extra_mods], overrides)
        self.folder = path if path.is_dir() else path.parent
        self.source: Path | None = None
        """A file that was run in place of a mission folder. It is for a plugin to open."""
        self.files: tuple[Path, ...] = ()
        self._lone_mods: list[Path] = []
        self._find_files(path)
        self._read: dict[Path, TomlFile] = {}
        self.layers = self._read_layers(overrides)
        self.overridden_ids = {override.path[0] for override in overrides}

        settings = self.settings("mission", MissionSettings)
        self.name = settings.name or (self.source.stem if self.source else self.folder.resolve().name)
        self.disabled = settings.disabled
        self.host = self.settings("host", HostSettings)
        self._limits = {id: self._read_limits(id) for id in self.host.mod_limits}
        self._listed_roots = [self.path(each) for each in settings.mods or ()]
        default: list[Path] = [in_any_case(self.folder / "mods")] if settings.mods is None and self.files else []
        self.mod_roots = [*self._lone_mods, *default, *self._listed_roots, *self._given[1]]

    @staticmethod
    def read(path: Path, settings: Iterable[str]) -> "Mission":
        """For a command that runs no mod. `settings` are its `--set`."""
        return Mission(path, [], [Override.parse(each) for each in settings])

    def reread(self) -> "Mission":
        mission = self._again()
        # A failed copy leaves an empty file. An admin may empty the overrides on purpose, but not to start mods.
        starts_mods = not set(self.disabled) <= set(mission.disabled)
        for path, file in mission._read.items():
            emptied = file.is_blank and path in self._read and self._read[path].data
            if emptied and (starts_mods or path == self.files[0]):
                raise MissionError("is empty. To drop all its settings, leave a # comment in it.", Place(file.name))
        return mission

    @property
    def overrides(self) -> Sequence[Override]:
        return self._given[2]

    @property
    def lock_file(self) -> Path | None:
        return self.folder / LOCK_FILE if self.files else None

    def text_of(self, file: Path) -> str | None:
        return self._read[file].text if file in self._read else None

    def layer_of(self, file: Path) -> Layers:
        return Layers([self._read[file]] if file in self._read else [])

    def settings(self, id: str, kind: type[T]) -> T:
        return self.layers.read(id, lambda table: convert(table, kind, id))

    def limits(self, mod: str) -> Limits:
        return self._limits.get(mod, self.host.limits)

    def limits_from(self, defaults: Mapping[str, float], mod: str) -> Limits:
        given = self.layers.table("host").get("limits", {}) | self.host.mod_limits.get(mod, {})
        return convert({**defaults, **given}, Limits, mod)

    def path(self, setting: str) -> Path:
        """A path from a setting: relative to the mission, or failing that to where the command was run."""
        given = from_setting(setting)
        beside = in_any_case(Path(os.path.normpath(self.folder / given)))
        use_given = bool(self.overridden_ids) and not os.path.lexists(beside) and os.path.lexists(given)
        return Path(os.path.normpath(given.absolute())) if use_given else beside

    @property
    def data_dir(self) -> Path:
        if self.host.data_dir:
            return self.folder / from_setting(self.host.data_dir)
        return self.folder / DATA_FOLDER / (self.source.stem if self.source else "")

    def check_mod_roots(self) -> None:
        """At the start, a mods path that was named must exist. Later it may be missing for a while."""
        for error in self.missing_mod_roots():
            raise error

    def missing_mod_roots(self) -> Iterator[MissionError]:
        for root in (*self._listed_roots, *self._given[1]):
            if not os.path.exists(root) and root != self.folder / "mods":  # noqa: PTH110 (Path's raises)
                place = self.layers.place(["mission", "mods"]) if root in self._listed_roots else None
                yield MissionError(str(_missing(root)), place or Place("--mods"))

    def _again(self) -> "Mission":
        if self.files and not self.files[0].exists():
            raise _missing(self.files[0])
        return Mission(*self._given)

    def _content_of(self, file: Path) -> bytes | None:
        return read_bytes(file) if file.exists() else None

    def _find_files(self, path: Path) -> None:
        if not path.exists():
            raise _missing(path)
        names = {name.lower() for name in names_in(path)}
        if MISSION_FILE not in names and names & {"main.lua", "main.py"}:
            self._lone_mods = [path.resolve()]
        elif path.is_dir() or path.suffix.lower() == ".toml":
            main = path if path.is_file() else _mission_file(path)
            self.files = (main, in_any_case(main.with_name(f"{main.stem}.custom.toml")))
        else:
            self.source = path

    def is_overridden(self, id: str, key: str) -> bool:
        return any(each.gives(id, key) for each in self._given[2])

    def _read_layers(self, overrides: Sequence[Override]) -> Layers:
        self._read = {file: TomlFile(file, data) for file in self.files if (data := self._content_of(file)) is not None}
        return Layers([*self._read.values(), *overrides])

    def _read_limits(self, mod: str) -> Limits:
        def check(table: dict[str, Any]) -> Limits:
            try:
                return convert(structs.asdict(self.host.limits) | table["mod_limits"][mod], Limits, mod)
            except BadValue as error:
                raise error.inside("host", "mod_limits") from None

        return self.layers.read("host", check)


def _mission_file(folder: Path) -> Path:
    if (file := in_any_case(folder / MISSION_FILE)).exists():
        return file
    nearest = nearest_name(MISSION_FILE, names_in(folder))
    remedy = f"Should {nearest} be called that?" if nearest else "Make one (it may be empty), or name another folder."
    raise MissionError(f"has no {MISSION_FILE}. {remedy}", Place(shown(folder)))


def _missing(path: Path) -> MissionError:
    nearest = nearest_name(path.name, names_in(path.parent))
    remedy = f"Did you mean {shown(path.with_name(nearest))}?" if nearest else "Check the path."
    if re.search(r"\w\w:[/\\]", str(path)):
        remedy = "An address goes in a mission's settings; run that mission's folder."
    return MissionError(f"no such file or folder. {remedy}", Place(shown(path)))
