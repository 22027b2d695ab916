"""Fires one missile at a laser code, from a blue aircraft near the spot."""

from hardpoint import Mod, hookimpl

CODE = 1688


@hookimpl
def on_start(hp: Mod) -> None:
    hp.every(1, lambda: fire_once(hp))


def fire_once(hp: Mod) -> None:
    spots = hp.use("designations").all(CODE)
    if hp.state.get("fired") or not spots:
        return
    near = hp.use("world").units({"side": "blue", "near": spots[0].position})
    # A plane if there is one, and otherwise a helicopter.
    aircraft = [unit for kind in ("plane", "helicopter") for unit in near if unit.kind == kind]
    if aircraft:
        hp.use("weapons").fire(aircraft[0].name, {"code": CODE, "weapon": "AGM-65E", "power": 20})
        hp.state["fired"] = True
        hp.log(f"{aircraft[0].name} fires at code {CODE}")
