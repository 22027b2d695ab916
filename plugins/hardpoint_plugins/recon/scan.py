"""One player's scan: looking, and keeping the marks in step with what is seen."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import msgspec

from hardpoint import PluginHandle
from hardpoint_plugins.recon.layers import FARPS, ReconLayers
from hardpoint_plugins.recon.records import (
    ReconFarpDetected,
    ReconFarpLost,
    ReconScan,
    ReconScanRefresh,
    ReconSettings,
    Target,
)
from hardpoint_plugins.ui import MarkOptions, Ui
from hardpoint_plugins.world import Point, Position, Side, Unit, UnitFilter, World

MOVED_METRES = 5.0
COLOURS: dict[Side, Literal["red", "blue", "grey"]] = {"red": "red", "blue": "blue", "neutral": "grey"}

# What each step costs, roughly, in microseconds. Fixed figures, so that runs repeat exactly.
LOOK_COST, COST_PER_UNIT, TARGET_COST, MARK_COST = 60, 7, 3, 22
Work = Iterator[int]
"""A job that pauses after each step, to say what that step cost."""


class Drawn(NamedTuple):
    target: Target
    at: Position


@dataclass
class Scan:
    player: str
    side: Side
    unit: str
    position: Position
    auto_refresh: bool = True
    announced: bool = False
    due: float = math.inf
    targets: dict[str, Drawn] = field(default_factory=dict)
    farps: dict[str, Drawn] = field(default_factory=dict)

    def copy(self) -> "Scan":
        return replace(self, targets=dict(self.targets), farps=dict(self.farps))

    def listed(self) -> tuple[Target, ...]:
        """Nearest first."""
        return tuple(sorted((drawn.target for drawn in self.targets.values()), key=lambda t: (t.distance, t.unit)))


class Scanner:
    def __init__(self, hp: PluginHandle, world: World, ui: Ui, layers: ReconLayers, settings: ReconSettings) -> None:
        self.settings = settings
        self._hp = hp
        self._world = world
        self._ui = ui
        self._layers = layers

    def scan(self, scan: Scan, layers_on: Collection[str]) -> None:
        """Draw every target anew. Bases that are marked already stay as they are."""
        self.erase(scan, scan.targets)
        if FARPS not in layers_on:
            self.erase(scan, scan.farps)
        for _ in self._update(scan, layers_on, []):
            pass
        targets = scan.listed()
        by_layer = {name: tuple(each for each in targets if each.layer == name) for name in self._layers.by_name}
        found = {name: members for name, members in by_layer.items() if members}
        self._hp.emit(ReconScan(scan.player, scan.side, scan.position, targets, found))

    def refresh(self, scan: Scan, layers_on: Collection[str]) -> Work:
        lost: list[Target] = []
        yield from self._update(scan, layers_on, lost)
        targets = scan.listed()
        new, moved = (tuple(each for each in targets if each.status == status) for status in ("new", "moved"))
        self._hp.emit(ReconScanRefresh(scan.player, scan.side, targets, new, moved, tuple(lost)))

    def erase(self, scan: Scan, drawn: dict[str, Drawn]) -> None:
        for name in drawn:
            self._ui.unmark(_key(scan, name))
        drawn.clear()

    def lose_farp(self, scan: Scan, name: str) -> None:
        self._ui.unmark(_key(scan, name))
        self._hp.emit(ReconFarpLost(scan.player, scan.side, name, scan.farps.pop(name).at))

    def _update(self, scan: Scan, layers_on: Collection[str], lost: list[Target]) -> Work:
        seen, looked_at = self._look(scan, layers_on)
        yield LOOK_COST + COST_PER_UNIT * looked_at
        for name in [name for name in scan.farps if self._world.unit(name) is None]:
            self.lose_farp(scan, name)
        for name in [name for name in scan.targets if name not in seen]:
            reason = "out_of_los" if self._world.unit(name) else "dead"
            lost.append(msgspec.structs.replace(scan.targets.pop(name).target, status="lost", reason=reason))
            self._ui.unmark(_key(scan, name))
            yield MARK_COST
        for unit, layer in seen.values():
            if layer != FARPS:
                yield self._track(scan, unit, layer)
            elif unit.name not in scan.farps:
                scan.farps[unit.name] = self._draw(scan, unit, layer, "new")
                self._hp.emit(ReconFarpDetected(scan.player, scan.side, unit.name, unit.position))
                yield MARK_COST

    def _look(self, scan: Scan, layers_on: Collection[str]) -> tuple[dict[str, tuple[Unit, str]], int]:
        observer, settings = self._world.unit(scan.unit), self.settings
        scan.position = observer.position if observer else scan.position
        if not layers_on:
            return {}, 0
        here, ignored = _raised(scan.position, 0), {scan.side, None if settings.show_neutrals else "neutral"}
        sides = [side for side in COLOURS if side not in ignored]
        filter = UnitFilter(side=sides[0] if len(sides) == 1 else None, near=here, radius=settings.search_radius)
        nearby = self._world.units(filter)
        wanted = [
            (unit, layer)
            for unit in nearby
            if unit.side in sides and (layer := self._layers.of(unit)) and layer in layers_on
        ]
        ends = tuple(_raised(unit.position, settings.sight_offset) for unit, _ in wanted)
        clear = self._world.visible_from(_raised(scan.position, settings.sight_offset), ends)
        return {each[0].name: each for each, visible in zip(wanted, clear, strict=True) if visible}, len(nearby)

    def _track(self, scan: Scan, unit: Unit, layer: str) -> int:
        before = scan.targets.get(unit.name)
        if before and before.target.layer == layer and before.at.distance_to(unit.position) <= MOVED_METRES:
            scan.targets[unit.name] = Drawn(_target(scan, unit, layer, "existing", before.target.mark_id), before.at)
            return TARGET_COST
        scan.targets[unit.name] = self._draw(scan, unit, layer, "moved" if before else "new")
        return MARK_COST

    def _draw(self, scan: Scan, unit: Unit, layer: str, status: Literal["new", "moved"]) -> Drawn:
        icon = self._layers.icon(layer, self.settings.icon_scale)
        options = MarkOptions(
            side=scan.side,
            position=_raised(unit.position, 0),
            text=unit.type,
            color=COLOURS[unit.side],
            shapes=icon,
            unit=unit.name,
        )
        return Drawn(_target(scan, unit, layer, status, self._ui.mark(_key(scan, unit.name), options)), unit.position)


def _target(scan: Scan, unit: Unit, layer: str, status: Literal["new", "moved", "existing"], mark_id: int) -> Target:
    distance = unit.position.distance_to(scan.position)
    return Target(unit.name, unit.type, unit.side, unit.position, distance, layer, status, mark_id)


def _raised(position: Position, metres: float) -> Point:
    return Point(x=position.x, y=position.y + metres, z=position.z)


def _key(scan: Scan, unit: str) -> str:
    return f"{scan.player!r} sees {unit}"
