"""Turns what the game tells into facts: units, players, combat, zones, flags, chat and map marks."""

from collections.abc import Callable

from msgspec.structs import replace

from hardpoint import PluginHandle, convert
from hardpoint_plugins.dcs.link.causes import Causes
from hardpoint_plugins.dcs.link.flags import Flags
from hardpoint_plugins.dcs.link.wire import SIDE_NUMBERS
from hardpoint_plugins.dcs.miz import MizPoint, MizUnit, MizZone
from hardpoint_plugins.dcs.scenario import zone_of
from hardpoint_plugins.ui import MarkOptions
from hardpoint_plugins.world import Bullseye, Point, Position, Tell, UnitSpec, World, facts

COAST_SECONDS = 20
"""The hook speaks of a moving unit every 5 s, or as often as its sweeps allow."""
_SIDES = {str(number): side for side, number in SIDE_NUMBERS.items()}
_LONGEST_NAME = 200


class Arrivals:
    tell: Tell

    def __init__(self, hp: PluginHandle, flags: Flags, causes: Causes) -> None:
        self.moving = False
        """A paused game's units still have their velocities."""
        self._hp = hp
        self._flags = flags
        self._causes = causes
        self._weapons: set[str] = set()
        self._world: World = hp.use("world")
        self._types: dict[str, dict[str, object]] = {}
        self._units: set[str] = set()
        self._unconfirmed: set[str] = set()
        """Units from before the link dropped, which the game has not named since."""
        self._marks: set[str] = set()

    def hearers(self) -> dict[str, Callable[..., None]]:
        return {
            "type": self._type, "unit": self._unit, "late": self._late, "move": self._move, "flew": self._flew,
            "player": self._player, "identified": self._identified, "hit": self._hit, "gone": self._gone,
            "fired": self._fired, "flies": self._flies, "spent": self._spent,
            "zone": self._zone, "bullseyes": self._bullseyes, "flagged": self._flagged,
            "chat": self._chat, "marked": self._marked, "unmarked": self._unmarked,
        }  # fmt: skip

    def start_over(self) -> None:
        self._unconfirmed = set(self._units)
        for key in list(self._weapons):
            self._spent(key)
        for id in list(self._marks):
            self._unmarked(id)

    def new_round(self) -> None:
        self._units.clear()
        self._flags.new_round()
        self.tell(facts.RoundBegan())

    def _explain(self, fact: facts.Appeared | facts.Hit | facts.Gone) -> None:
        for each in self._causes.explain(fact):
            self.tell(each)

    def _type(self, name: str, radar_range: str, *attributes: str) -> None:
        self._types[name] = {
            "attributes": sorted(filter(None, attributes)),
            "detection_range": round(float(radar_range)),
        }

    def _spec(
        self, name: str, side: str, kind: str, type: str, group: str, x: str, y: str, z: str, heading: str
    ) -> UnitSpec:
        name = name[:_LONGEST_NAME]
        said: dict[str, object] = {
            "name": name,
            "side": _SIDES[side],
            "kind": kind,
            "type": type or None,
            "heading": float(heading),
        }
        said |= {"group": group[:_LONGEST_NAME] or None, "position": {"x": float(x), "y": float(y), "z": float(z)}}
        return convert(said | self._types[type], UnitSpec, name)

    def _unit(self, *fields: str) -> None:
        spec, condition = self._spec(*fields[:9]), fields[9:]  # an older hook gives no condition
        name, life = spec.name, _share(condition[0]) if condition else 1
        in_air = condition[1] == "true" if condition[1:] else None
        before = self._world.unit(name) if name in self._unconfirmed else None
        self._unconfirmed.discard(name)
        if not (before and (before.side, before.type) == (spec.side, spec.type) and name in self._units):
            self._units.add(name)
            self._explain(facts.Appeared(spec, in_air, life))
            return
        if life < before.life:
            self._explain(facts.Hit(name, life))
        if in_air is not None:
            self._flew(name, condition[1], "")

    def _late(self, *fields: str) -> None:
        spec = self._spec(*fields)
        if spec.name in self._units and self._world.unit(spec.name):
            self._gone(spec.name, "removed")
        self._unconfirmed.discard(spec.name)
        self._units.add(spec.name)
        self.tell(facts.Expected(replace(spec, late=True)))

    def _move(self, name: str, centimetres: str) -> None:
        x, y, z, north, up, east, heading = _metres(name, centimetres)
        coast = COAST_SECONDS if self.moving else 0
        position, velocity = Position(x, y, z), Position(north, up, east)
        self.tell(facts.Moved(name[:_LONGEST_NAME], position, velocity, heading, self._hp.now(), coast))

    def _flew(self, name: str, in_air: str, place: str) -> None:
        self.tell((facts.TookOff if in_air == "true" else facts.Landed)(name[:_LONGEST_NAME], _name(place)))

    def _identified(self, player: str, id: str) -> None:
        self.tell(facts.Identified(player[:_LONGEST_NAME], id[:_LONGEST_NAME]))

    def _hit(self, name: str, life: str, by: str = "", weapon: str = "", player: str = "") -> None:
        self._explain(facts.Hit(name[:_LONGEST_NAME], _share(life), _name(by), _name(weapon), _name(player)))

    def _fired(self, key: str, weapon: str, by: str, target: str, centimetres: str) -> None:
        self.tell(facts.Fired(key, _name(weapon) or "weapon", _name(by), *_motion(centimetres), _name(target)))
        self._weapons.add(key)

    def _flies(self, key: str, centimetres: str) -> None:
        self.tell(facts.WeaponMoved(key, *_motion(centimetres)))

    def _spent(self, key: str) -> None:
        self._weapons.discard(key)
        self.tell(facts.WeaponGone(key))

    def _zone(self, name: str, x: str, z: str, radius: str, corners: str, *tie: str) -> None:
        points = [MizPoint(float(north), float(east)) for north, east in (each.split(",") for each in corners.split())]
        carrier = None
        if tie:
            unit, north, east, heading = tie
            carrier = MizUnit(float(north), float(east), name=_name(unit), heading=float(heading))
        self.tell(facts.Zoned(zone_of(MizZone(float(x), float(z), points, _name(name), float(radius)), carrier)))

    def _bullseyes(self, *fields: str) -> None:
        threes = zip(fields[::3], fields[1::3], fields[2::3], strict=True)
        found = [{"side": side, "x": float(x), "z": float(z)} for side, x, z in threes]
        self.tell(facts.Bullseyes(convert(found, tuple[Bullseye, ...], "the bullseyes")))

    def _flagged(self, name: str, value: str) -> None:
        self.tell(self._flags.hear(name, value))

    def _player(self, name: str, player: str) -> None:
        self.tell(facts.Seated(name[:_LONGEST_NAME], player[:_LONGEST_NAME] or None))

    def _gone(self, name: str, reason: str, by: str = "", weapon: str = "", player: str = "") -> None:
        self._units.discard(name := name[:_LONGEST_NAME])
        blame = _name(by), _name(weapon), _name(player)
        self._explain(facts.Gone(name, "destroyed" if reason == "destroyed" else "removed", *blame))

    def end_sweep(self) -> None:
        for name in sorted(self._unconfirmed):
            self._gone(name, "removed")
        self._unconfirmed.clear()

    def _chat(self, player: str, side: str, text: str) -> None:
        if player and text:
            self.tell(facts.Chatted(player[:_LONGEST_NAME], _SIDES.get(side) or "neutral", text[:500]))

    def _marked(self, id: str, side: str, author: str, x: str, z: str, text: str) -> None:
        said = {"position": {"x": float(x), "z": float(z)}, "text": text, "side": _SIDES.get(side)}
        mark = convert(said | {"author": author[:_LONGEST_NAME] or None}, MarkOptions, "mark")
        self.tell(facts.Marked(self._hp.id, id, Point(x=float(x), z=float(z)), mark.text, mark.side, mark.author))
        self._marks.add(id)

    def _unmarked(self, id: str) -> None:
        self.tell(facts.Unmarked(self._hp.id, id))
        self._marks.discard(id)


def _name(field: str) -> str | None:
    return field[:_LONGEST_NAME] or None


def _share(life: str) -> float:
    if not 0 <= (share := float(life)) <= 1:
        raise ValueError(f"{life} is no share of a life")
    return share


def _metres(name: str, centimetres: str) -> list[float]:
    numbers = [int(number) / 100 for number in centimetres.split()]
    if max(map(abs, numbers)) > 1e9:
        raise ValueError(f"{name} is nowhere")
    return numbers


def _motion(centimetres: str) -> tuple[Position, Position]:
    x, y, z, north, up, east = _metres("a weapon", centimetres)
    return Position(x, y, z), Position(north, up, east)
