"""The smallest designator: it lases one unit until that unit dies."""

from hardpoint import Mod, hookimpl


@hookimpl
def on_start(hp: Mod) -> None:
    vehicles = hp.use("world").units({"side": "red", "kind": "vehicle"})
    target = hp.settings["target"] or (vehicles[0].name if vehicles else None)
    if target:
        hp.use("designations").lase(hp.settings["designator"], hp.settings["code"], target)
