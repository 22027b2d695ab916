"""What players see, as the bridge's commands."""

import secrets
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice

from msgspec import Struct

from hardpoint import PluginHandle
from hardpoint_plugins import link
from hardpoint_plugins.bridge.protocol import Command, command, vector
from hardpoint_plugins.bridge.screens import MENU_ENTRY, PanelSender
from hardpoint_plugins.designations import Designation
from hardpoint_plugins.ui import Mark, MenuItem, Message, Shape
from hardpoint_plugins.world import People, PlayerJoined, PlayerLeft, Position, SideChanged, Weapon

WEAPON_SECONDS, AT_ONCE = 0.1, 100


class Addresser:
    def __init__(self, people: People) -> None:
        self.game_knows_sides = False
        self._people = people

    def is_for(self, mark: Mark, player: str) -> bool:
        return self._people.is_among(mark.player, [player])

    def addressed(self, to: link.Addressee, worded: Command) -> list[Command]:
        """Nothing if it is for nobody, since a bridge would take an empty `to` for everyone."""
        if to.player:
            return [worded | {"to": [self._people.spelt(to.player)]}]
        if to.side is None or self.game_knows_sides:
            return [worded | {"side": to.side} if to.side else worded]
        players = [player for player, person in self._people.connected.items() if person.side == to.side]
        return [worded | {"to": players}] if players else []


class SavedMessages(Struct):
    unconfirmed: dict[str, Command]
    waiting: list[tuple[float, Message]]


class MessageSender(link.Messages[Command]):
    """A bridge that keeps its facts says `done` for each, so one that never reached it can be sent again."""

    def __init__(self, hp: PluginHandle, addresser: Addresser) -> None:
        super().__init__(hp)
        self.game_confirms = False
        self.unconfirmed: dict[str, Command] = {}
        self._addresser = addresser
        self._starting_over = False

    def start_over(self) -> None:
        super().start_over()
        self._starting_over = True

    def commands(self) -> Iterator[Command]:
        if self._starting_over:
            self._starting_over = False
            yield from list(self.unconfirmed.values())
        yield from super().commands()

    def saved(self) -> SavedMessages:
        return SavedMessages(self.unconfirmed, [*self._waiting])

    def put_back(self, saved: SavedMessages) -> None:
        self.unconfirmed, self._waiting = saved.unconfirmed, deque(saved.waiting)

    def _add(self, message: Message) -> None:
        if not self._hp.admin.stopping:  # a goodbye would reach players as the next run begins
            super()._add(message)

    def _say(self, message: Message, to: link.Addressee) -> list[Command]:
        id = secrets.token_hex(6) if self.game_confirms else None
        worded = command("message", text=message.text, seconds=min(message.duration, 1e6), id=id)
        addressed = self._addresser.addressed(to, worded)
        if id and addressed:
            self.unconfirmed[id] = addressed[0]
        return addressed


class MarkSender(link.Marks[Command]):
    def __init__(self, hp: PluginHandle, addresser: Addresser) -> None:
        super().__init__(hp)
        self._addresser = addresser
        hp.on("side_changed", self._side_changed)

    def _draw(self, mark: Mark, to: link.Addressee) -> list[Command]:
        at, shapes = mark.position, [_outline(shape, mark.position) for shape in mark.shapes] or None
        worded = command("mark", key=f"mark {mark.id}", at=vector(at), text=mark.text, color=mark.color, shapes=shapes)
        return self._addresser.addressed(to, worded)

    def _erase(self, id: int, part: int) -> Command:
        return command("erase", key=f"mark {id}")

    def _player_moved(self, event: PlayerJoined | PlayerLeft) -> None:
        to = self._addresser
        for mark in self._ui.marks():
            if to.is_for(mark, event.player) or (mark.side == event.side and not to.game_knows_sides):
                self._added(mark)

    def _side_changed(self, event: SideChanged) -> None:
        to = self._addresser
        for mark in self._ui.marks():
            if mark.side and (to.is_for(mark, event.player) or not (mark.player or to.game_knows_sides)):
                self._added(mark)


def _outline(shape: Shape, at: Position) -> Command:
    points = [(at.x + point.x, at.y, at.z + point.z) for point in shape.points] or [vector(at)]
    if shape.shape == "circle":
        return {"points": points, "radius": shape.radius}
    return {"points": points + points[:1] * (shape.shape == "polygon")}


class MenuSender(link.Menus[Command]):
    def __init__(self, hp: PluginHandle, panels: PanelSender) -> None:
        super().__init__(hp)
        self._panels = panels
        self._with_panels: set[str] = set()

    def commands(self) -> Iterator[Command]:
        if (players := self._panels.needs_menu_entry()) != self._with_panels:
            self._with_panels, self._checked_at_change = players, -1
        return super().commands()

    def _tree(self, player: str) -> tuple[MenuItem, ...]:
        return (*super()._tree(player), *[MenuItem(MENU_ENTRY, (MENU_ENTRY,), ())] * (player in self._with_panels))

    def _draw(self, holder: str, trees: dict[str, tuple[MenuItem, ...]], afresh: bool) -> list[Command]:
        return [command("menu", player=holder, items=_items(trees.get(holder, ())), afresh=afresh)]


def _items(items: tuple[MenuItem, ...]) -> list[Command]:
    return [{"label": item.label} | ({"items": _items(item.items)} if item.items else {}) for item in items]


class LaserSender(link.Spots[Command]):
    """A unit's laser is for its side, and any other for everyone."""

    def __init__(self, hp: PluginHandle, addresser: Addresser) -> None:
        super().__init__(hp)
        self._addresser = addresser
        hp.on("player_joined", self._player_moved)
        hp.on("player_left", self._player_moved)
        hp.on("side_changed", self._player_moved)
        hp.on("unit_destroyed", lambda event: self._changed.update(self._unsettled))  # the game may have lased from it

    def _draw(self, entry: Designation, at: Position) -> Command | None:
        unit = self._world.unit(entry.designator)
        worded = command("laser", key=f"laser {entry.designator}", at=vector(at), code=entry.code, target=entry.target)
        if unit is None:
            return None if self._world.is_dead(entry.designator) else worded
        return next(iter(self._addresser.addressed(link.Addressee(unit.side), worded | {"from": unit.name})), None)

    def _erase(self, designator: str) -> Command:
        return command("erase", key=f"laser {designator}")

    def _player_moved(self, event: object) -> None:
        self._changed.update(dict.fromkeys(entry.designator for entry in self._designations.all()))


class EffectSender:
    def __init__(self, hp: PluginHandle, addresser: Addresser, smoke_renew_seconds: float) -> None:
        self._effects = link.Effects(hp, smoke_renew_seconds)
        self._addresser = addresser

    def start_over(self) -> None:
        self._effects.start_over()

    def commands(self) -> Iterator[Command]:
        for id, smoke in islice(self._effects.smoke_changes(), AT_ONCE):
            if smoke and smoke.position:
                yield command("smoke", key=f"smoke {id}", at=vector(smoke.position), color=smoke.color)
            else:
                yield command("erase", key=f"smoke {id}")
        for effect, to in islice(self._effects.signals(), AT_ONCE):
            if effect.position:
                yield command("flare", at=vector(effect.position), color=effect.color)
            else:
                yield from self._addresser.addressed(to, command("sound", file=effect.file))


class WeaponSender:
    def __init__(self, hp: PluginHandle, in_flight: Callable[[], tuple[Weapon, ...]]) -> None:
        self._hp = hp
        self._in_flight = in_flight
        self._drawn_at: dict[int, float] = {}

    def start_over(self) -> None:
        self._drawn_at.clear()

    def commands(self) -> Iterator[Command]:
        flying, now = {weapon.id: weapon for weapon in self._in_flight()[-AT_ONCE:]}, self._hp.now()
        for id in sorted(self._drawn_at.keys() - flying.keys()):
            del self._drawn_at[id]
            yield command("erase", key=f"weapon {id}")
        for id, weapon in flying.items():
            if id not in self._drawn_at or now >= self._drawn_at[id] + WEAPON_SECONDS:
                self._drawn_at[id] = now
                yield command(
                    "weapon", key=f"weapon {id}", at=vector(weapon.position), velocity=vector(weapon.velocity)
                )
