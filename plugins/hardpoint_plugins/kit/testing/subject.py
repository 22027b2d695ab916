"""What a test file is about, going by where it lies."""

import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from hardpoint import MissionError, read_toml


def mod_of(test: Path) -> Path | None:
    """`jtac.lua` for a `jtac_test.lua` beside it, or the mod whose folder or `tests/` folder the test is in."""
    folder = test.parent.parent if test.parent.name == "tests" else test.parent
    names = {entry.name.lower() for entry in folder.iterdir()}
    is_mod = names & {"main.lua", "main.py"} or _is_library(folder)
    if folder.name != "mods" and "mission.toml" not in names and is_mod:
        return folder
    return _namesake(test)


def mission_of(test: Path) -> Path | None:
    return next((folder for folder in test.parents if (folder / "mission.toml").exists()), None)


def declarations_around(test: Path) -> list[str]:
    """The `bridge.apis` of the mission that it lies in. A mod needs them to start, as it needs its libraries."""
    if mission := mission_of(test):
        with suppress(MissionError):  # the mission's own check tells of that
            match read_toml(mission / "mission.toml", dict[str, Any]):
                case {"bridge": {"apis": list(names)}}:
                    return [str(mission / str(name).replace("\\", "/")) for name in names]
    return []


def _is_library(folder: Path) -> bool:
    try:
        return tomllib.loads((folder / "mod.toml").read_text("utf-8-sig")).get("library") is True
    except (OSError, ValueError):
        return False


def _namesake(test: Path) -> Path | None:
    stem = test.stem.removeprefix("test_").removesuffix("_test")
    beside = (test.with_name(stem + suffix) for suffix in (".lua", ".py"))
    return next((file for file in beside if file != test and file.exists()), None)
