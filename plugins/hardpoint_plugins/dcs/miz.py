"""Reads a `.miz`: a zip of Lua files, which are code and so are not trusted."""

import codecs
import importlib.resources
import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from lupa import lua51

from hardpoint import MissionError, Place
from hardpoint_plugins.world import Kind

MAX_UNZIPPED_BYTES = 256 * 2**20
MAX_LUA_BYTES = 1024 * 2**20
MAX_SECONDS = 10
REMEDY = "Open it in the DCS mission editor and save it again, or get a fresh copy."
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
    NotImplementedError,
)


class MizPoint(msgspec.Struct):
    """In a mission file, `x` is north and `y` is east."""

    x: float
    y: float
    alt: float | None = None
    alt_type: str = "BARO"
    speed: float | None = None
    type: str = ""


class MizUnit(MizPoint, kw_only=True):
    name: str | None = None
    heading: float = 0
    skill: str = ""
    category: str = ""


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


class MizZone(msgspec.Struct):
    x: float
    y: float
    corners: list[MizPoint]
    name: str | None = None
    radius: float = 0


class Miz(msgspec.Struct):
    groups: list[MizGroup]
    zones: list[MizZone]
    theatre: str = ""
    has_scripts: bool = False


def read_member(path: Path, names: Sequence[str]) -> bytes | None:
    """The first of `names` that the archive has."""
    place = Place(str(path))
    try:
        with zipfile.ZipFile(path) as archive:
            return next((data for name in names if (data := _member(archive, name, place)) is not None), None)
    except _ZIP_ERRORS as error:
        raise MissionError(f"is not a readable .miz ({error}). {REMEDY}", place) from None


def read_miz(path: Path) -> Miz:
    place = Place(str(path))
    mission, dictionary = read_member(path, ["mission"]), read_member(path, ["l10n/DEFAULT/dictionary"])
    if mission is None:
        raise MissionError(f"has no 'mission' file inside. {REMEDY}", place)
    summary, problem = _evaluate(mission, dictionary or b"")
    if summary is None:
        raise MissionError(f"is damaged: {problem}. {REMEDY}", place)
    try:
        return msgspec.json.decode(summary.decode("utf-8", "replace"), type=Miz)
    except msgspec.DecodeError as error:
        raise MissionError(f"is damaged: {error}. {REMEDY}", place) from None


def _member(archive: zipfile.ZipFile, name: str, place: Place) -> bytes | None:
    found = next((each for each in archive.infolist() if each.filename.replace("\\", "/") == name), None)
    if found is None:
        return None
    if found.file_size > MAX_UNZIPPED_BYTES:
        raise MissionError(f"its '{name}' unzips to more than {MAX_UNZIPPED_BYTES >> 20} MiB. {REMEDY}", place)
    with archive.open(found) as member:  # a size to read, since the header may lie
        return member.read(found.file_size + 1).removeprefix(codecs.BOM_UTF8)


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
