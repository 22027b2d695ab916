"""The layers, in order, and the icon of each."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from hardpoint import Handle, HardpointError, Holdings, PluginHandle, suggest
from hardpoint_plugins.recon.records import LayerOptions
from hardpoint_plugins.ui import Offset, Shape
from hardpoint_plugins.world import Unit

FARPS = "farp_fob"
Icon = tuple[Shape, ...]


class ReconLayer(NamedTuple):
    name: str
    label: str
    attribute: str | None
    icon: Icon
    before: str | None = None


def _line(*points: tuple[float, float]) -> Shape:
    return Shape("line", tuple(Offset(x, z) for x, z in points))


def _polygon(*points: tuple[float, float]) -> Shape:
    return Shape("polygon", tuple(Offset(x, z) for x, z in points))


_CIRCLE = Shape("circle", radius=30)
_SQUARE = _polygon((30, -30), (30, 30), (-30, 30), (-30, -30))
_BOX = _polygon((20, -35), (20, 35), (-20, 35), (-20, -35))
_HULL = _polygon((0, 40), (15, 20), (15, -35), (-15, -35), (-15, 20))
_H = _line((18, -12), (-18, -12), (0, -12), (0, 12), (18, 12), (-18, 12))
BUILT_IN = (
    ReconLayer("infantry", "Infantry", "Infantry", (_CIRCLE, _line((-21, -21), (21, 21)), _line((-21, 21), (21, -21)))),
    ReconLayer("air_defense", "Air defense", "Air Defence", (_polygon((35, 0), (-25, 32), (-25, -32)),)),
    ReconLayer("ground_vehicles", "Ground vehicles", "Vehicles", (_BOX, _line((-20, -35), (20, 35)))),
    ReconLayer("helicopters", "Helicopters", "Helicopters", (_CIRCLE, _H)),
    ReconLayer("aircraft", "Aircraft", "Planes", (_line((35, 0), (-35, 0)), _line((-5, -35), (10, 0), (-5, 35)))),
    ReconLayer("ships", "Ships", "Ships", (_HULL,)),
    ReconLayer(FARPS, "FARPs and FOBs", None, (_SQUARE, _H)),
)


class ReconLayers:
    def __init__(self, hp: PluginHandle, changed: Callable[[], None]) -> None:
        self.by_name = {layer.name: layer for layer in BUILT_IN}
        """In order."""
        self._hp = hp
        self._changed = changed
        self._added: Holdings[str, ReconLayer] = hp.holdings("recon layers", self._reorder)
        self._icons: dict[tuple[str, float], Icon] = {}

    def add(self, name: str, options: LayerOptions) -> Handle:
        holder = self._added.holder(name) if name in self._added else "recon"
        if name in self.by_name and holder != self._hp.caller():
            raise HardpointError(f"{holder} has a layer '{name}' already; choose another name.")
        if options.before is not None:
            self.named(options.before)
        label = options.label or name[:100].replace("_", " ").capitalize()
        layer = ReconLayer(name, label, options.attribute, options.icon or (_CIRCLE,), options.before)
        self._added.put(name, layer)
        return Handle(partial(self._remove, layer))

    def named(self, name: str) -> ReconLayer:
        if name not in self.by_name:
            raise HardpointError(f"there is no recon layer '{name}'. {suggest(name, self.by_name)}")
        return self.by_name[name]

    def of(self, unit: Unit) -> str | None:
        """The first layer that the unit matches, whether or not any player has it on."""
        attributes = unit.attributes
        if unit.kind == "static" and ("Helipad" in attributes or "FOB" in attributes):
            return FARPS
        for layer in self.by_name.values():
            if layer.attribute in attributes:
                return layer.name
        return None

    def icon(self, name: str, scale: float) -> Icon:
        if (name, scale) not in self._icons:
            self._icons[name, scale] = tuple(
                Shape(shape.shape, tuple(Offset(p.x * scale, p.z * scale) for p in shape.points), shape.radius * scale)
                for shape in (self.by_name[name].icon if name in self.by_name else (_CIRCLE,))
            )
        return self._icons[name, scale]

    def _remove(self, layer: ReconLayer) -> None:
        if self._added.get(layer.name) is layer:
            self._added.remove(layer.name)

    def _reorder(self, name: str, old: ReconLayer | None, new: ReconLayer | None) -> None:
        order = list(BUILT_IN)
        for layer in self._added.values():
            names = [each.name for each in order]
            order.insert(names.index(layer.before) if layer.before in names else len(order), layer)
        self.by_name = {layer.name: layer for layer in order}
        self._icons.clear()
        self._changed()
