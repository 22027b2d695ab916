"""Unit types and airfields: from pydcs, corrected by our own table and then by the user's."""

import contextlib
import os
import subprocess
import sys
import zlib
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

import msgspec
import tomli

from hardpoint import BadValue, MissionError, Place, convert, read_text
from hardpoint_plugins.dcs.catalogue.attributes import attributes_of
from hardpoint_plugins.dcs.catalogue.cache import cache_folder
from hardpoint_plugins.dcs.records import Airfield, Stand, UnitType
from hardpoint_plugins.world import Kind

_HERE = Path(__file__).parent
Airfields = list[tuple[Airfield, tuple[Stand, ...]]]


class _Facts(msgspec.Struct):
    types: dict[str, UnitType]
    theatres: dict[str, msgspec.Raw]
    stores: dict[str, str]


class Catalogue:
    def __init__(self, corrections: Path | None, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._unknown: set[str] = set()
        self._airfields: dict[str, Airfields] = {}
        facts = _read_facts(warn)
        self._complete = facts is not None
        self.types, self._theatres = (facts.types, facts.theatres) if facts else ({}, {})
        self.stores = facts.stores if facts else {}
        """The display name of all that can hang on a pylon, by its `CLSID`."""
        self._correct(_HERE / "types.toml", may_add=False)
        if corrections:
            self._correct(corrections, may_add=True)

    def unit_type(self, name: str, kind: Kind, category: str = "") -> UnitType:
        """A known type may also be placed as a static, where it has none of its powers."""
        known = self.types.get(name)
        if known and known.kind == kind and category != "Heliports":
            return known
        if self._complete and not known and name not in (kind, *self._unknown) and category != "Heliports":
            self._unknown.add(name)
            self._warn(f"the type '{name}' is not known, so it works as any {kind}. Describe it in a dcs.types file.")
        return UnitType(kind, known.display_name if known else name, attributes_of(kind, category or kind, ""))

    def airfields(self, theatre: str) -> Airfields:
        if theatre not in self._airfields:
            found = self._theatres.get(theatre)
            self._airfields[theatre] = msgspec.json.decode(found, type=Airfields) if found else []
        return self._airfields[theatre]

    def _correct(self, file: Path, may_add: bool) -> None:
        try:
            tables: dict[str, Any] = tomli.loads(read_text(file.read_bytes()))
            for name, given in tables.items():
                if name in self.types or may_add:
                    known = msgspec.structs.asdict(self.types[name]) if name in self.types else {"display_name": name}
                    self.types[name] = convert(known | given if isinstance(given, dict) else given, UnitType, name)
        except (OSError, ValueError, BadValue) as error:
            raise MissionError(f"cannot be used as unit types: {error}", Place(str(file))) from None


def has_pydcs() -> bool:
    return any(metadata.distributions(name="pydcs"))


def _read_facts(warn: Callable[[str], None]) -> _Facts | None:
    try:
        version = metadata.version("pydcs")
    except metadata.PackageNotFoundError:
        warn('unit types and airfields need the dcs extra: run pip install ".[dcs]" in the clone.')
        return None
    rules = zlib.crc32(
        b"".join(
            (_HERE / name).read_bytes() for name in ("aircraft.py", "attributes.py", "read_pydcs.py", "../records.py")
        )
    )
    cache = cache_folder() / f"pydcs-{version}-{rules:x}.json"
    with contextlib.suppress(OSError, ValueError):
        return msgspec.json.decode(cache.read_bytes(), type=_Facts)
    reading = subprocess.run(
        [sys.executable, "-P", "-m", "hardpoint_plugins.dcs.catalogue.read_pydcs"], capture_output=True
    )
    if reading.returncode:
        warn(f"pydcs {version} cannot be read: {reading.stderr.decode(errors='replace').strip()[-200:]}")
        return None
    with contextlib.suppress(OSError):
        cache.parent.mkdir(parents=True, exist_ok=True)
        (partial := cache.with_suffix(f".{os.getpid()}")).write_bytes(reading.stdout)
        partial.replace(cache)
    return msgspec.json.decode(reading.stdout, type=_Facts)
