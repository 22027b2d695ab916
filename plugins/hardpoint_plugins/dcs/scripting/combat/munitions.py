"""What each weapon is, and which of them a unit carries."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
import tomli

from hardpoint import Record
from hardpoint_plugins.dcs.records import UnitType

BURST_SUFFIX = " round"
_HEAVY_GUNS = {"Artillery", "Tanks", "Ships"}
_COUNT_BEFORE = re.compile(r"(?<![\w-])(\d+) ?[x*](?![a-z])|(?:^|MAK79 )(\d+) (?!x)")
"""As in `2 x LAU-68 - 7 x Hydra` and `3 Mk-82`."""
_COUNT_AT_END = re.compile(r"[x*] ?(\d+)$")
"""As in `GBU-12 * 2`. Any other number after a weapon's name counts its bomblets."""


class Munition(Record, frozen=True):
    """The words in capitals are those of the scripts' `Weapon` enums."""

    name: str
    category: Literal["SHELL", "MISSILE", "ROCKET", "BOMB", "TORPEDO"]
    power: float
    range: float = 0
    role: str | None = None
    guidance: str | None = None
    burst: bool = False
    """A light gun's, which fires many at once."""
    rounds: int = 1
    """In one store."""
    match: str | None = None
    units: tuple[str, ...] = ()


@cache
def _table() -> dict[str, Munition]:
    rows = tomli.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: msgspec.convert(row | {"name": name}, Munition) for name, row in rows.items()}


def munition(name: str) -> Munition | None:
    """One in the table, or one that is named for the unit that fires it."""
    if name in _table():
        return _table()[name]
    if name.endswith(" shell"):
        return Munition(name, "SHELL", 5)
    if name.endswith(BURST_SUFFIX):
        return Munition(name, "SHELL", 0.01, burst=True)
    if name.endswith(" missile"):
        return Munition(name, "MISSILE", 20, role="SAM", guidance="RADAR_SEMI_ACTIVE")
    return None


def built_in(type: str, facts: UnitType) -> Counter[Munition]:
    """A unit's own missiles and shells."""
    own = {each.category == "MISSILE": each.name for each in _table().values() if type in each.units}
    gun = " shell" if _HEAVY_GUNS & set(facts.attributes) else BURST_SUFFIX
    load: Counter[Munition] = Counter()
    for is_missile, suffix, count in ((True, " missile", facts.missiles), (False, gun, facts.shells)):
        if count > 0 and (found := munition(own.get(is_missile, facts.display_name + suffix))):
            load[msgspec.structs.replace(found, range=facts.weapon_range)] = count
    return load


def on_pylons(stores: Iterable[str]) -> Counter[Munition]:
    """From the stores' display names. Those that are no weapons are left out."""
    load: Counter[Munition] = Counter()
    for store in stores:
        if found := _in_store(store):
            load[found[0]] += found[1]
    return load


@cache
def _in_store(store: str) -> tuple[Munition, int] | None:
    for weapon in _table().values():
        if name := weapon.match and re.search(weapon.match, store, re.IGNORECASE):
            counts = _COUNT_BEFORE.findall(store[: name.start()]) + _COUNT_AT_END.findall(store[name.end() :])
            return weapon, weapon.rounds * math.prod(int("".join(digits)) for digits in counts)
    return None
