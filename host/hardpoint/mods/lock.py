"""`mods.lock`: where each installed mod came from, and what the admin permitted it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import msgspec

from hardpoint.core.errors import MissionError, Place
from hardpoint.core.records import Record
from hardpoint.mission.toml_file import TomlFile
from hardpoint.mods.manifest import check_version
from hardpoint.mods.permissions import Permissions

FORMAT = 1
ModId = Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9][a-z0-9_]*\Z")]
"""It names a folder, and a lock may come from anyone."""


class Permitted(Permissions, frozen=True):
    trusted: bool = False
    """Whether its Python may run."""


class Locked(Permitted, frozen=True, kw_only=True, omit_defaults=True):
    source: str
    version: str
    hash: str
    tag: str | None = None
    branch: str | None = None
    commit: str | None = None
    required: bool = False
    """It was installed only because another mod requires it."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_version(self.version)


class _Lock(Record, frozen=True):
    format: int = FORMAT
    mods: dict[ModId, Locked] = {}  # noqa: RUF012 (msgspec copies an empty default)


def read_lock(path: Path, content: bytes) -> dict[str, Locked]:
    try:
        file = TomlFile(path, content)
    except MissionError as error:
        raise MissionError(f"{error.problem} If a merge left it so, keep one side.", error.place) from None
    if isinstance(found := file.data.get("format"), int) and found > FORMAT:
        raise MissionError(f"is in format {found}, from a newer Hardpoint. Upgrade Hardpoint.", Place(file.name))
    return file.as_record(_Lock).mods


def lock_text(mods: Mapping[str, Locked]) -> bytes:
    """The same on every system, for git."""
    import tomlkit  # here, so that a start does not wait for it

    tables = {id: msgspec.to_builtins(mods[id]) for id in sorted(mods)}
    permissions_last = {
        id: dict(sorted(each.items(), key=lambda pair: pair[0] in Permitted.__struct_fields__))
        for id, each in tables.items()
    }
    heading = "# Written by `hardpoint mods`. Keep it in git: `hardpoint mods sync` installs these mods elsewhere.\n"
    return (heading + tomlkit.dumps({"format": FORMAT, "mods": permissions_last})).encode()


def permitted_by(mods: Mapping[str, Locked]) -> dict[str, Permitted]:
    return {id: Permitted(each.world, each.http, each.trusted) for id, each in mods.items()}
