"""The DCS coverage table, read from the running environment."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hardpoint import Host

HEAD = """# DCS coverage

These are the game's functions that [DCS scripts](dcs.md) can call here. Some are [simulated](dcs.md#the-simulation).
The rest are only recorded: they change nothing, and give a neutral answer. `Unit`, `StaticObject`, `Airbase`, `Weapon`
and `SceneryObject` also have `Object`'s functions.

<!-- Generated from the environment itself. Do not edit. -->

| Table | Simulated | Only recorded |
|---|---|---|
"""


def render() -> str:
    seen: list[Any] = []
    with Host.open(Path(__file__).with_name("dcs_survey"), watch=False, listeners=[seen.append]) as host:
        recorded = set(host.use("_dcs_scripts").recorded())
    tables = sorted(each.data.text.split() for each in seen if each.event == "log" and each.source == "dcs_survey")
    rows = []
    for table, *names in tables:
        only_recorded = {name for name in names if f"{table}.{name}" in recorded}
        rows.append(f"| `{table}` | {_listed(set(names) - only_recorded)} | {_listed(only_recorded)} |\n")
    return HEAD + "".join(rows)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(names))
