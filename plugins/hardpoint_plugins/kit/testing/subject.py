"""What a test file is about, going by where it lies."""

from pathlib import Path


def mod_of(test: Path) -> Path | None:
    """`jtac.lua` for a `jtac_test.lua` beside it, or the mod whose folder or `tests/` folder the test is in."""
    folder = test.parent.parent if test.parent.name == "tests" else test.parent
    names = {entry.name.lower() for entry in folder.iterdir()}
    if folder.name != "mods" and "mission.toml" not in names and names & {"main.lua", "main.py"}:
        return folder
    return _namesake(test)


def mission_of(test: Path) -> Path | None:
    return next((folder for folder in test.parents if (folder / "mission.toml").exists()), None)


def _namesake(test: Path) -> Path | None:
    stem = test.stem.removeprefix("test_").removesuffix("_test")
    beside = (test.with_name(stem + suffix) for suffix in (".lua", ".py"))
    return next((file for file in beside if file != test and file.exists()), None)
