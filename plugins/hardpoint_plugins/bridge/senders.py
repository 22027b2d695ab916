"""What players see, as the bridge's commands. A side becomes a list of its players, since the game knows no sides."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from hardpoint import PluginHandle
from hardpoint_plugins import link
from hardpoint_plugins.designations import Designation
from hardpoint_plugins.bridge.protocol import Command, command, vector
from hardpoint_plugins.ui import Mark, MenuItem, Message
from hardpoint_plugins.world import PlayerJoined, PlayerLeft, Position, Side, Weapon

SMOKE_RENEW_SECONDS, WEAPON_SECONDS, AT_ONCE = 60.0, 0.1, 100
Sides = Mapping[str, Side]
"""Of the players in the game, kept up to date."""


def _addressed(sides: Sides, to: link.Addressee, worded: Command) -> list[Command]:
    """Nothing if it is for nobody, since a bridge would take an empty `to` for everyone."""
    if not (to.player or to.side):
        return [worded]
    players = [to.player] if to.player else [player for player, side in sides.items() if side == to.side]
    return [worded | {"to": players}] if players else []


class Messages(link.Messages[Command]):
    def __init__(self, hp: PluginHandle, sides: Sides) -> None:
        super().__init__(hp)
        self._sides = sides

    def _say(self, message: Message, to: link.Addressee) -> list[Command]:
        return _addressed(self._sides, to, command("message", text=message.text, seconds=min(message.duration, 1e6)))


class Marks(link.Marks[Command]):
    def __init__(self, hp: PluginHandle, sides: Sides) -> None:
        super().__init__(hp)
        self._sides = sides

    def _draw(self, mark: Mark, to: link.Addressee) -> list[Command]:
        worded = command("mark", key=f"mark {mark.id}", at=vector(mark.position), text=mark.text, color=mark.color)
        return _addressed(self._sides, to, worded)

    def _erase(self, id: int, part: int) -> Command:
        return command("erase", key=f"mark {id}")

    def _player_moved(self, event: PlayerJoined | PlayerLeft) -> None:
        for mark in self._ui.marks():
            if mark.player == event.player or mark.side == event.side:
                self._added(mark)


class Menus(link.Menus[Command]):
    def _draw(self, holder: str, trees: dict[str, tuple[MenuItem, ...]], afresh: bool) -> list[Command]:
        return [command("menu", player=holder, items=_items(trees.get(holder, ())))]


def _items(items: tuple[MenuItem, ...]) -> list[Command]:
    return [{"label": item.label} | ({"items": _items(item.items)} if item.items else {}) for item in items]


class Lasers(link.Spots[Command]):
    """A unit's laser is for its side, and any other for everyone."""

    def __init__(self, hp: PluginHandle, sides: Sides) -> None:
        super().__init__(hp)
        self._sides = sides
        hp.on("player_joined", self._player_moved)
        hp.on("player_left", self._player_moved)

    def _draw(self, entry: Designation, at: Position) -> Command | None:
        unit = self._world.unit(entry.designator)
        worded = command("laser", key=f"laser {entry.designator}", at=vector(at), code=entry.code)
        if unit is None:
            return None if self._world.is_dead(entry.designator) else worded
        return next(iter(_addressed(self._sides, link.Addressee(unit.side), worded | {"from": unit.name})), None)

    def _erase(self, designator: str) -> Command:
        return command("erase", key=f"laser {designator}")

    def _player_moved(self, event: PlayerJoined | PlayerLeft) -> None:
        self._changed.update(dict.fromkeys(entry.designator for entry in self._designations.all()))


class Effects:
    def __init__(self, hp: PluginHandle, sides: Sides) -> None:
        self._effects = link.Effects(hp, SMOKE_RENEW_SECONDS)
        self._sides = sides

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
                yield from _addressed(self._sides, to, command("sound", file=effect.file))


class Weapons:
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
