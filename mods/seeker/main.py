"""Fires one missile at a time at the nearest laser spot on its code, whoever put the spot there."""

import math
from functools import partial
from typing import Any

from hardpoint import Mod, System, hookimpl
from hardpoint_plugins.world import Blame, Position, Unit

Missile = dict[str, Any]
REPORT_SECONDS = 0.25  # maps carry it on in between
LETHAL_METRES_OF_A_KILOGRAM = 3


@hookimpl
def on_start(hp: Mod) -> None:
    hp.state.setdefault("fired", 0)

    def fly_all(missiles: list[Missile], dt: float) -> None:
        for missile in missiles:
            fly(hp, flight, missile, dt)

    flight = hp.system("flight", fly_all)
    # The missile lives in hp.state, so it flies on through a reload.
    if hp.state.get("missile"):
        flight.add(hp.state["missile"])
    hp.every(1, partial(fire, hp, flight))


def launcher(hp: Mod) -> Unit | None:
    world, side = hp.use("world"), hp.settings["side"]
    if hp.settings["launcher"]:
        return world.unit(hp.settings["launcher"])
    aircraft = world.units({"side": side, "kind": "plane"}) or world.units({"side": side, "kind": "helicopter"})
    return aircraft[0] if aircraft else None


def fire(hp: Mod, flight: System) -> None:
    if hp.state.get("missile") or hp.state["fired"] >= hp.settings["missiles"]:
        return
    unit = launcher(hp)
    spot = unit and hp.use("designations").nearest(hp.settings["code"], unit.position, hp.settings["range"])
    if unit and spot and spot.position:
        hp.state["fired"] += 1
        hp.state["missile"] = {"x": unit.position.x, "y": unit.position.y, "z": unit.position.z}
        hp.state.update(launcher=unit.name, player=unit.player, side=unit.side)
        flight.add(hp.state["missile"])
        distance = unit.position.distance_to(spot.position)
        hp.log(f"Missile {hp.state['fired']} away from {unit.name}, {distance / 1000:.1f} km to the spot.")


def fly(hp: Mod, flight: System, missile: Missile, dt: float) -> None:
    spot = hp.use("designations").nearest(hp.settings["code"], missile)
    if spot and spot.position:
        to_go = {axis: getattr(spot.position, axis) - missile[axis] for axis in "xyz"}
        distance, speed = math.hypot(*to_go.values()), hp.settings["speed"]
        if distance > speed * dt:
            velocity = {axis: to_go[axis] * speed / distance for axis in "xyz"}
            missile.update({axis: missile[axis] + velocity[axis] * dt for axis in "xyz"})
            if hp.now() % REPORT_SECONDS < dt:
                show, by = hp.use("weapons").show, hp.state.get("launcher")
                show("missile", {"position": missile, "velocity": velocity, "by": by, "target": spot.target})
            return
        explode(hp, spot.position)
    else:
        hp.log(f"Missile {hp.state['fired']} lost the laser, and missed.")
    hp.use("weapons").hide("missile")
    flight.remove(missile)
    hp.state["missile"] = None


def explode(hp: Mod, position: Position) -> None:
    world, radius = hp.use("world"), hp.settings["blast_radius"]
    near = [unit.name for unit in world.units({"near": position, "radius": radius})]
    power = (radius / LETHAL_METRES_OF_A_KILOGRAM) ** 3
    blame = Blame(hp.state.get("launcher"), "missile", hp.state.get("player"), hp.state.get("side"))
    hurt = world.explode(position, power, blame)
    victims = [name for name in near if name in hurt]
    if victims or world.can("explode"):
        hp.log(f"Missile {hp.state['fired']} hit {', '.join(victims) or 'the ground'}.")
    else:
        hp.log(f"Missile {hp.state['fired']} reached the spot, but may not explode there.")
    for name in victims:
        hp.emit("seeker.hit", {"unit": name})
