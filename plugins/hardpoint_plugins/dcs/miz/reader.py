"""Reads a `.miz`: a zip of Lua files, which are code and so are not trusted."""

import importlib.resources
import re
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec
from lupa import lua51

from hardpoint import MissionError, Place, read_text
from hardpoint_plugins.world import Bullseye, Kind

TextOf = Callable[[str, bytes], str]
MAX_UNZIPPED_BYTES = 256 * 2**20
MAX_LUA_BYTES = 1024 * 2**20
MAX_SECONDS = 10
REMEDY = "Open it in the DCS mission editor and save it again, or get a fresh copy."
_UTF8_FLAG = 0x800
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
    NotImplementedError,
)


class MizPoint(msgspec.Struct, rename={"link": "linkUnit", "id": "unitId", "airfield": "airdromeId"}):
    """In a mission file, `x` is north and `y` is east."""

    x: float
    y: float
    alt: float | None = None
    alt_type: str = "BARO"
    speed: float | None = None
    type: str = ""
    link: int | str | None = None
    """The id of the unit that it is tied to."""
    airfield: float | None = None
    """The id of the one that it takes off from or lands on."""


class MizUnit(MizPoint, kw_only=True):
    name: str | None = None
    heading: float = 0
    skill: str = ""
    category: str = ""
    id: int | str | None = None
    key: float = 0


class MizGroup(msgspec.Struct, rename={"late": "lateActivation"}):
    side: str
    kind: Kind
    units: list[MizUnit]
    points: list[MizPoint]
    name: str | None = None
    late: bool = False
    uncontrolled: bool = False
    dead: bool = False
    start_time: float = 0
    country: float = 0
    key: float = 0
    """Its number in the mission's table, as `country` is its country's."""


class MizZone(msgspec.Struct, rename={"link": "linkUnit"}):
    x: float
    y: float
    corners: list[MizPoint]
    name: str | None = None
    radius: float = 0
    link: int | str | None = None
    key: float = 0


class Miz(msgspec.Struct):
    groups: list[MizGroup]
    zones: list[MizZone]
    theatre: str = ""
    has_scripts: bool = False
    bullseyes: tuple[Bullseye, ...] = ()


def read_member(path: Path, names: Sequence[str], text_of: TextOf = lambda _, data: read_text(data)) -> str | None:
    """The text of the first of `names` that the archive has."""
    place = Place(str(path))
    try:
        with zipfile.ZipFile(path) as archive:
            return next((text for name in names if (text := _member(archive, name, place, text_of)) is not None), None)
    except _ZIP_ERRORS as error:
        raise MissionError(f"is not a readable .miz ({error}). {REMEDY}", place) from None


def read_miz(path: Path) -> Miz:
    place = Place(str(path))
    mission, dictionary = read_member(path, ["mission"]), read_member(path, ["l10n/DEFAULT/dictionary"])
    if mission is None:
        raise MissionError(f"has no 'mission' file inside. {REMEDY}", place)
    summary, problem = _evaluate(mission.encode(), (dictionary or "").encode())
    if summary is None:
        raise MissionError(f"is damaged: {problem}. {REMEDY}", place)
    try:
        return msgspec.json.decode(summary.decode(errors="replace"), type=Miz)
    except msgspec.DecodeError as error:
        raise MissionError(f"is damaged: {error}. {REMEDY}", place) from None


def names_of(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    """The editor writes names in UTF-8 without the flag that says so, and zipfile then reads them as code page 437."""
    name = entry.filename.replace("\\", "/")
    return (name,) if entry.flag_bits & _UTF8_FLAG else (name, name.encode("cp437", "replace").decode(errors="replace"))


def _member(archive: zipfile.ZipFile, name: str, place: Place, text_of: TextOf) -> str | None:
    found = next((each for each in archive.infolist() if name in names_of(each)), None)
    if found is None:
        return None
    if found.file_size > MAX_UNZIPPED_BYTES:
        raise MissionError(f"its '{name}' unzips to more than {MAX_UNZIPPED_BYTES >> 20} MiB. {REMEDY}", place)
    with archive.open(found) as member:  # a size to read, since the header may lie
        return text_of(f"{place.file}/{name}", member.read(found.file_size + 1))


def _evaluate(mission: bytes, dictionary: bytes) -> tuple[bytes | None, str]:
    """Only a summary leaves Lua: a large mission has a million values, and the world needs few of them."""
    lua: Any = lua51.LuaRuntime(encoding=None, register_eval=False, register_builtins=False, max_memory=0)
    reader = lua.execute((importlib.resources.files("hardpoint_lua") / "dcs" / "read_miz.lua").read_bytes())
    summarise = reader(mission, dictionary, MAX_SECONDS)
    lua.set_max_memory(MAX_LUA_BYTES)
    try:
        return summarise(), ""
    except lua51.LuaError as error:
        text = error.args[0] if error.args else "it needs too much memory"
        text = text.decode("utf-8", "replace") if isinstance(text, bytes) else str(text)
        return None, re.sub(r"\s*stack traceback.*", "", text, flags=re.DOTALL)[:300]
