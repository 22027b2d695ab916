"""The types and schemas that editors read. They are Hardpoint's own files, so they are written again at will."""

from pathlib import Path
from typing import Any

import hardpoint_lua
from hardpoint import MissionError, Place, read_toml
from hardpoint_plugins.bridge import in_lua, in_python, read_listed

_TYPES = Path(hardpoint_lua.__file__).with_name("types")
_SCHEMAS = Path(__file__).with_name("schemas")


def home_of(folder: Path) -> Path | None:
    """The nearest folder, from this one up, that has them."""
    folder = folder.resolve()
    return next((each for each in (folder, *folder.parents) if (each / ".editor/mod.schema.json").exists()), None)


def editor_files(home: Path) -> dict[Path, bytes]:
    declarations = read_listed(_declaration_files(home))
    shipped = [*_TYPES.glob("*.lua"), *_SCHEMAS.glob("*.json")]
    files = {home / ".editor" / file.name: file.read_text(encoding="utf-8") for file in shipped}
    files[home / ".editor/hardpoint.lua"] = in_lua(files[home / ".editor/hardpoint.lua"], declarations)
    files |= {home / f"typings/{each.service}_api.pyi": in_python(each) for each in declarations}
    return {path: text.encode() for path, text in files.items()}


def _declaration_files(home: Path) -> list[Path]:
    """Those that the mission lists, and any others beside it."""
    files = sorted(home.glob("*.api.toml"))
    for mission in filter(Path.is_file, (home / "mission.toml", home / "mission.custom.toml")):
        match read_toml(mission, dict[str, Any]):
            case {"bridge": {"apis": [*names]}}:
                for name in map(str, names):
                    files.append(home / name.replace("\\", "/"))
                    if not files[-1].is_file():
                        raise MissionError(f"bridge.apis names no file: '{name}'.", Place(str(mission)))
    return list({file.resolve(): file for file in files}.values())
