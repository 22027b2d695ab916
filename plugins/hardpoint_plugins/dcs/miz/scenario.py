"""Turns DCS's groups and zones into the world's, whether the mission editor placed them or a script adds them."""

import itertools
import math
from collections.abc import Callable, Container, Iterable
from typing import Any

from msgspec import structs

from hardpoint import BadValue, MissionError, Place, convert
from hardpoint_plugins.dcs.catalogue.theatres import projection_of
from hardpoint_plugins.dcs.catalogue.types import Airfields, Catalogue
from hardpoint_plugins.dcs.miz.flight_paths import AIRCRAFT, TAXI_SECONDS, departure, start_of
from hardpoint_plugins.dcs.miz.reader import REMEDY, Miz, MizGroup, MizPoint, MizUnit, MizZone
from hardpoint_plugins.dcs.records import DcsMap
from hardpoint_plugins.world import Kind, Scenario, UnitSpec, Waypoint, Zone

AIRFIELD_METRES = 3000
SEATS = ("Client", "Player")


def name_everything(groups: list[MizGroup], zones: list[MizZone], warn: Callable[[str], None]) -> None:
    """Give each group, unit and zone a name of its own, since the world knows them by name."""
    for index, group in enumerate(groups, 1):
        group.name = group.name or f"group {index}"
        for number, unit in enumerate(group.units, 1):
            unit.name = unit.name or f"{group.name}-{number}"
    for index, zone in enumerate(zones, 1):
        zone.name = zone.name or f"zone {index}"
    present = [group for group in groups if not group.dead]
    _set_apart("units", [unit for group in present for unit in group.units], warn)
    # Scripts find no static by its group's name, so it gives way.
    _set_apart("groups", sorted(present, key=lambda group: group.kind == "static"), warn)
    _set_apart("zones", zones, warn)


def scenario_of(miz: Miz, file: str, catalogue: Catalogue, maps: dict[str, DcsMap] | None = None) -> Scenario:
    """`name_everything` comes first."""
    groups = [group for group in miz.groups if not group.dead]
    placed = [unit for group in groups for unit in group.units]
    by_id = {unit.id: unit for unit in reversed(placed) if unit.id is not None}
    places = [Zone(field.name, field.x, field.z, AIRFIELD_METRES) for field, _ in catalogue.airfields(miz.theatre)]
    places += [Zone(str(pad.name), pad.x, pad.y, AIRFIELD_METRES) for pad in placed if pad.category == "Heliports"]
    for group in groups:
        move_to_airfields(group.points, group.units, catalogue.airfields(miz.theatre))
    try:
        units = [unit for group in groups for unit in units_of(group, catalogue, by_id.get)]
        zones = [zone_of(zone, by_id.get(zone.link or "")) for zone in miz.zones]
    except BadValue as error:
        raise MissionError(f"is damaged: {error}. {REMEDY}", Place(file)) from None
    return Scenario(tuple(units), tuple(zones), projection_of(miz.theatre, maps), tuple(places), miz.bullseyes)


def units_of(
    group: MizGroup, catalogue: Catalogue, find: Callable[[int | str], MizUnit | None], simulated: bool = True
) -> list[UnitSpec]:
    """`find` gives the unit that has an editor's id."""
    carrier = find(group.points[0].link) if group.points and group.points[0].link else None
    specs = []
    for unit in group.units:
        facts = catalogue.unit_type(unit.type or group.kind, group.kind, unit.category)
        spec = _unit(unit, group)
        spec |= {"attributes": facts.attributes, "detection_range": facts.radar_range}
        if simulated:
            north, east = unit.x - group.units[0].x, unit.y - group.units[0].y
            legs = [structs.asdict(leg) | {"x": leg.x + north, "z": leg.z + east} for leg in first_legs(group)]
            spec["route"] = legs + spec["route"]
        if carrier and carrier is not unit and (spec["seat"] or not spec["route"]):  # the others fly off at once
            spec |= {"follows": carrier.name, "offset": _seen_from(carrier, unit.x - carrier.x, unit.y - carrier.y)}
        specs.append(convert(spec, UnitSpec, f"the unit '{unit.name}'"))
    return specs


def move_to_airfields(points: list[MizPoint], units: list[MizUnit], airfields: Airfields) -> None:
    """The game goes by a point's airfield, so the tools and scripts that write one may give it any place."""
    for point in points:
        at_airfield = point.type.startswith(("TakeOff", "Land")) and "Ground" not in point.type and not point.link
        for field, stands in airfields if at_airfield and point.airfield else ():
            if field.id != point.airfield:
                continue
            starting = units if point is points[0] and point.type.startswith("TakeOff") else []
            for index, each in [(0, point), *enumerate(starting)]:
                if math.hypot(each.x - field.x, each.y - field.z) > 2 * AIRFIELD_METRES:
                    place = stands[index % len(stands)] if starting and stands else field
                    each.x, each.y = place.x, place.z


def first_legs(group: MizGroup) -> tuple[Waypoint, ...]:
    """What takes a group that starts on the ground into the air. There is no room to taxi on a deck or a pad."""
    start = start_of(group)
    if not start or group.uncontrolled or not group.units or any(unit.skill in SEATS for unit in group.units):
        return ()
    leader, to = group.units[0], next(iter(waypoints_of(group.points[1:2], group.kind)), None)
    taxi = TAXI_SECONDS if start == "cold" and not group.points[0].link else 0
    return departure(group.kind, leader.x, leader.y, leader.heading, to, taxi)


def waypoints_of(points: Iterable[MizPoint], kind: Kind) -> tuple[Waypoint, ...]:
    return tuple(convert(_waypoint(point, 0, 0, kind in AIRCRAFT), Waypoint, "a waypoint") for point in points)


def zone_of(zone: MizZone, carrier: MizUnit | None) -> Zone:
    return convert(_zone(zone, carrier), Zone, f"zone '{zone.name}'")


def _set_apart(plural: str, things: Iterable[MizGroup | MizUnit | MizZone], warn: Callable[[str], None]) -> None:
    taken: set[str | None] = set()
    for thing in things:
        if (name := thing.name) in taken:
            thing.name = _numbered(str(name), len(taken), taken)
            warn(f"two {plural} called '{name}'; the later one is '{thing.name}' here.")
        taken.add(thing.name)


def _numbered(name: str, first: int, taken: Container[str | None]) -> str:
    return next(each for number in itertools.count(first) if (each := f"{name} #{number}") not in taken)


def _unit(unit: MizUnit, group: MizGroup) -> dict[str, Any]:
    flies, leader, first = group.kind in AIRCRAFT, group.units[0], group.points[0] if group.points else unit
    # An airfield's own elevation means nothing over other terrain, so aircraft that start on one are grounded.
    airborne = flies and not (group.points and first.type.startswith("TakeOff"))
    altitude = first.alt if unit.alt is None else unit.alt
    # The first point is where the group starts. Each unit keeps its place in the formation.
    points = [] if group.uncontrolled or group.kind == "static" else group.points[1:]
    return {
        "name": unit.name,
        "side": "neutral" if group.side == "neutrals" else group.side,
        "kind": group.kind,
        "type": unit.type or None,
        "position": {"x": unit.x, "y": altitude if airborne else None, "z": unit.y},
        "above_ground": unit.alt_type == "RADIO",
        "heading": math.degrees(unit.heading),
        "route": [_waypoint(point, unit.x - leader.x, unit.y - leader.y, flies) for point in points],
        "group": group.name,
        "seat": unit.skill in SEATS,
        "late": group.late,
        "start_time": group.start_time,
    }


def _waypoint(point: MizPoint, north: float, east: float, flies: bool) -> dict[str, Any]:
    lands = point.type.startswith("Land")
    return {
        "x": point.x + north,
        "y": (0 if lands else point.alt) if flies else None,
        "z": point.y + east,
        "speed": point.speed and max(0, point.speed),
        "above_ground": lands or point.alt_type == "RADIO",
    }


def _zone(zone: MizZone, carrier: MizUnit | None) -> dict[str, Any]:
    shape = {"name": zone.name, "radius": 0 if zone.corners else zone.radius}
    if carrier is None:
        return shape | {"x": zone.x, "z": zone.y, "corners": [{"x": each.x, "z": each.y} for each in zone.corners]}
    # The editor stores a tied zone as offsets from its unit.
    x, z = carrier.x + zone.x, carrier.y + zone.y
    spokes = [_seen_from(carrier, each.x - zone.x, each.y - zone.y) for each in zone.corners]
    corners = [{"x": x + spoke["x"], "z": z + spoke["z"]} for spoke in spokes]
    offset = _seen_from(carrier, zone.x, zone.y)
    return shape | {"x": x, "z": z, "corners": corners, "follows": carrier.name, "offset": offset}


def _seen_from(unit: MizUnit, north: float, east: float) -> dict[str, float]:
    """An offset on the map, as metres ahead of a unit and to its right."""
    cos, sin = math.cos(unit.heading), math.sin(unit.heading)
    return {"x": north * cos + east * sin, "z": east * cos - north * sin}
