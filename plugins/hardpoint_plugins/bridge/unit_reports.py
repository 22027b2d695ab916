"""Turns what the bridge says of units and players into the world's facts."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import asdict, replace

from hardpoint import PluginHandle
from hardpoint_plugins.bridge import protocol
from hardpoint_plugins.bridge.orders import OrderSender
from hardpoint_plugins.bridge.settings import Entity, GameSettings, entity_of
from hardpoint_plugins.world import People, Point, Position, Side, Tell, UnitSpec, World, facts

COAST_SECONDS, BATCHED_COAST_SECONDS = 7.0, 20.0
"""A bridge repeats a move every 5 s. One that sends batches may have too many units for that."""


class SavedUnitReports(Struct):
    seats: list[str]
    endings: list[facts.Unlased | facts.WeaponGone | facts.Unmarked]


class UnitReports:
    tell: Tell

    def __init__(
        self, hp: PluginHandle, settings: Callable[[], GameSettings], orders: OrderSender, people: People
    ) -> None:
        self.running = True
        """A paused game's units still have their velocities."""
        self._hp = hp
        self._world: World = hp.use("world")
        self._settings = settings
        self._orders = orders
        self._people = people
        self._sweeping = False
        self._unheard_of: set[str] = set()
        """Players from before this link, whom the bridge has yet to name again."""
        self._units: dict[str, UnitSpec] = {}
        self._unnamed: set[str] = set()
        """Those from before this link, which the bridge has yet to name again."""
        self._seats: dict[str, bool] = {}
        """Each unit that a player was seated in, with whether that was told on this link."""
        self._endings: dict[facts.Unlased | facts.WeaponGone | facts.Unmarked, None] = {}
        """For each laser, weapon and mark that the game has told of, the fact that ends it."""

    def begin(self, new_round: bool) -> None:
        self.end_all(facts.Fact)
        self._sweeping = True
        self._unheard_of = {name for name, person in self._people.connected.items() if person.from_game}
        if new_round:
            self._units.clear()
            self.tell(facts.RoundBegan())
        self._unnamed = set(self._units)
        self._seats = {unit: False for unit in self._seats if unit in self._units}

    def saved(self) -> SavedUnitReports:
        return SavedUnitReports([*self._seats], [*self._endings])

    def put_back(self, saved: SavedUnitReports) -> None:
        """After the world, which has the units."""
        world = self._world
        live = map(world.spawned_as, filter(world.is_mirrored, world.names()))
        self._units = self._orders.awaited.late | {spec.name: spec for spec in live if spec}
        self._seats, self._endings = dict.fromkeys(saved.seats, True), dict.fromkeys(saved.endings)

    def end_all(self, kind: type[facts.Fact]) -> None:
        for ending in [each for each in self._endings if isinstance(each, kind)]:
            self.hear(ending)

    def hear(self, report: protocol.Report) -> None:
        tell, now = self.tell, self._hp.now()
        match report:
            case protocol.Moves(rows):
                coast = BATCHED_COAST_SECONDS * self.running
                for unit, x, y, z, north, up, east, heading in rows:
                    at, velocity = Position(x / 100, y / 100, z / 100), Position(north / 100, up / 100, east / 100)
                    tell(facts.Moved(unit, at, velocity, heading / 100, now, coast))
            case protocol.MoveReport(unit, place, course, degrees):
                tell(facts.Moved(unit, Position(*place), Position(*course), degrees, now, COAST_SECONDS * self.running))
            case protocol.UnitReport():
                self._named(report)
            case protocol.Swept():
                for name in sorted(self._unnamed & self._units.keys()):
                    self.hear(facts.Gone(name, "vacated" if self._units[name].player else "removed"))
                self._unnamed.clear()
                for name in [name for name, is_told in self._seats.items() if not is_told]:
                    self.hear(facts.Seated(name, None))
                for player in sorted(self._unheard_of):
                    tell(facts.Disconnected(player))
                self._sweeping, self._unheard_of = False, set()
            case facts.Connected(player, _, side):
                self._unheard_of.discard(player)
                tell(replace(report, side=side or self._side_of(player)))
            case facts.Seated(unit, player):
                self._seats.pop(unit, None)
                self._seats |= {unit: True} if player else {}
                tell(replace(report, found=self._sweeping))
            case protocol.ChatReport(player, text, side):
                tell(facts.Chatted(player, side or self._people.side_of(player) or self._side_of(player), text))
            case facts.Hit() | facts.Gone():
                blame = self._orders.blame_behind(report.by, report.weapon)
                tell(replace(report, **asdict(blame)) if blame else report)
                if isinstance(report, facts.Gone):
                    self._forget(report)
            case facts.Fact():
                self._note_ending(report)
                tell(report)

    def _note_ending(self, fact: facts.Fact) -> None:
        match fact:
            case facts.Lased(player):
                self._endings[facts.Unlased(player)] = None
            case facts.Fired(key):
                self._endings[facts.WeaponGone(key)] = None
            case facts.Marked(owner, key):
                self._endings[facts.Unmarked(owner, key)] = None
            case facts.Unlased() | facts.WeaponGone() | facts.Unmarked():
                self._endings.pop(fact, None)

    def _forget(self, gone: facts.Gone) -> None:
        spec = self._units.pop(gone.unit, None)
        self._seats.pop(gone.unit, None)
        if gone.reason == "vacated":
            self.tell(facts.Disconnected((spec and spec.player) or gone.unit))
        self._orders.forget(gone.unit)

    def _named(self, report: protocol.UnitReport) -> None:
        """A unit that the world already has goes on as it is, so that a mended link raises no events."""
        name, spec, before = report.name, self._spec(report), self._units.get(report.name)
        self._units[name] = spec
        self._unnamed.discard(name)
        if (player := report.player) and not self._is_known(player, report.player_id):
            self.hear(facts.Connected(player, report.player_id or player, spec.side))
        unit = self._world.unit(name) if self._world.is_mirrored(name) else None
        if report.late:
            if unit:
                self.tell(facts.Gone(name, "removed"))
            self.tell(facts.Expected(spec))
        elif not (unit and before and _nature(before, unit.side) == _nature(spec, spec.side)):
            self.tell(facts.Appeared(spec, report.in_air, report.life, self._sweeping))
        else:
            if report.life != unit.life:
                self.tell((facts.Hit if report.life < unit.life else facts.Healed)(name, report.life))
            if report.in_air is not None:
                self.tell((facts.TookOff if report.in_air else facts.Landed)(name))
            self.hear(protocol.MoveReport(name, report.at, (0, 0, 0), report.heading))

    def _is_known(self, player: str, id: str | None) -> bool:
        """A bridge need not tell `connected`."""
        people = self._people
        return player in people.connected and player not in self._unheard_of and id in (None, people.ids.get(player))

    def _spec(self, report: protocol.UnitReport) -> UnitSpec:
        if report.player:
            usual = Entity(self._side_of(report.player), attributes=("Infantry",))
        else:
            usual = entity_of(self._settings(), report.type)
        x, y, z = report.at
        side = self._people.given_sides.get(report.player or "") or report.side or usual.side
        spec = UnitSpec(
            report.name, side, report.kind or usual.kind, Point(x=x, y=y, z=z), report.type,
            report.attributes or usual.attributes, report.player,
            heading=report.heading, group=report.group, late=report.late, detection_range=report.detection_range,
        )  # fmt: skip
        if ordered := self._orders.as_ordered(report.name):  # what the game is not told, or does not repeat
            radar = spec.detection_range or ordered.detection_range
            return replace(spec, detection_range=radar, route=ordered.route, loop=ordered.loop)
        return spec

    def _side_of(self, player: str) -> Side:
        settings = self._settings()
        return settings.players.get(self._people.spelt(player, settings.players), settings.side)


def _nature(spec: UnitSpec, side: Side) -> tuple[object, ...]:
    return side, spec.kind, spec.type, spec.attributes, spec.player
