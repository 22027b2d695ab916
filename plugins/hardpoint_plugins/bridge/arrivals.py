"""Turns what the bridge says of units and players into the world's facts."""

from collections.abc import Callable

from msgspec.structs import astuple, replace

from hardpoint import PluginHandle
from hardpoint_plugins.bridge import protocol
from hardpoint_plugins.bridge.orders import Orders
from hardpoint_plugins.bridge.settings import Entity, LuantiSettings, entity_of
from hardpoint_plugins.world import Point, Position, Side, Tell, UnitSpec, World, facts

COAST_SECONDS = 7.0
"""A bridge repeats a move every 5 s."""
_AT_REST = Position(0, 0, 0)


class Arrivals:
    tell: Tell

    def __init__(self, hp: PluginHandle, settings: Callable[[], LuantiSettings], orders: Orders) -> None:
        self.sides: dict[str, Side] = {}
        """Of each player in the game. One who is dead has no unit, but still has a screen."""
        self._hp = hp
        self._world: World = hp.use("world")
        self._settings = settings
        self._orders = orders
        self._units: dict[str, UnitSpec] = {}
        self._unnamed: set[str] = set()
        """Those from before this link, which the bridge has yet to name again."""
        self._lasing: set[str] = set()

    def begin(self, new_round: bool) -> None:
        self.end_lasing()
        self.sides.clear()
        if new_round:
            self._units.clear()
            self.tell(facts.RoundBegan())
        self._unnamed = set(self._units)

    def end_lasing(self) -> None:
        for player in sorted(self._lasing):
            self.hear(protocol.Unlase(player))

    def hear(self, report: protocol.Report) -> None:
        tell = self.tell
        match report:
            case protocol.Move(unit, at, velocity, heading):
                tell(facts.Moved(unit, Position(*at), Position(*velocity), heading, self._hp.now(), COAST_SECONDS))
            case protocol.Unit():
                self._named(report)
            case protocol.Hit(unit, life, by, weapon):
                tell(facts.Hit(unit, life, *astuple(self._orders.blame_behind(by, weapon))))
            case protocol.Gone(unit, reason, by, weapon):
                spec = self._units.pop(unit, None)
                if reason == "vacated":
                    self.sides.pop((spec and spec.player) or unit, None)
                self._orders.forget(unit)
                tell(facts.Gone(unit, reason, *astuple(self._orders.blame_behind(by, weapon))))
            case protocol.Swept():
                for name in sorted(self._unnamed & self._units.keys()):
                    self.hear(protocol.Gone(name, "vacated" if self._units[name].player else "removed"))
                self._unnamed.clear()
            case protocol.Chat(player, text):
                tell(facts.Chatted(player, self.sides.get(player) or self._side_of(player), text))
            case protocol.Click(player, path):
                tell(facts.Clicked(player, path))
            case protocol.Lase(player, code, at, target) if player in self.sides:
                self._lasing.add(player)
                tell(facts.Lased(player, code, Position(*at), target))
            case protocol.Unlase(player) if player in self._lasing:
                self._lasing.remove(player)
                tell(facts.Unlased(player))

    def _named(self, report: protocol.Unit) -> None:
        """A unit that the world already has goes on as it is, so that a mended link raises no events."""
        name, spec, before = report.name, self._spec(report), self._units.get(report.name)
        self._units[name] = spec
        self._unnamed.discard(name)
        if report.player:
            self.sides[report.player] = spec.side
            self.tell(facts.Identified(report.player, report.player_id or report.player))
        if report.late:
            self.tell(facts.Expected(spec))
            return
        unit = self._world.unit(name) if self._world.is_mirrored(name) else None
        if not (unit and before and _nature(before) == _nature(spec)):
            self.tell(facts.Appeared(spec, life=report.life))
            return
        if report.life < unit.life:
            self.tell(facts.Hit(name, report.life))
        self.tell(facts.Moved(name, Position(*report.at), _AT_REST, report.heading, self._hp.now(), COAST_SECONDS))

    def _spec(self, report: protocol.Unit) -> UnitSpec:
        if report.player:
            usual = Entity(self._side_of(report.player), attributes=("Infantry",))
        else:
            usual = entity_of(self._settings(), report.type)
        x, y, z = report.at
        spec = UnitSpec(
            report.name, report.side or usual.side, report.kind or usual.kind, Point(x=x, y=y, z=z), report.type,
            report.attributes or usual.attributes, report.player,
            heading=report.heading, group=report.group, late=report.late,
        )  # fmt: skip
        if ordered := self._orders.spawned.get(report.name):  # what the game is not told, or does not repeat
            return replace(spec, detection_range=ordered.detection_range, route=ordered.route, loop=ordered.loop)
        return spec

    def _side_of(self, player: str) -> Side:
        settings = self._settings()
        return settings.players.get(player, settings.side)


def _nature(spec: UnitSpec) -> tuple[object, ...]:
    return spec.side, spec.kind, spec.type, spec.attributes, spec.player
