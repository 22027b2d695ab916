"""Who is on the server, in a unit or not: their sides, lasting ids and roles."""

from collections import OrderedDict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from hardpoint import HardpointError, PluginHandle, suggest
from hardpoint_plugins.world import events
from hardpoint_plugins.world.records import Side
from hardpoint_plugins.world.rollback import Rollback

ADMIN = "admin"
MOST_REMEMBERED = 10_000
"""Players, for each thing that is kept about those who have left."""


class Person(Struct, frozen=True):
    side: Side
    from_game: bool
    roles: tuple[str, ...] = ()
    """Those that the game itself gives."""
    only_seated: bool = False
    """Their source tells of no connections, so they count as connected while they are in a unit."""
    has_died: bool = False
    """Since they last took a unit."""
    has_left: bool = False
    """They still count until the game has said how their unit ended, so that its end is theirs."""
    aboard: str | None = None
    """The unit whose second seat they have."""


class People:
    def __init__(self, hp: PluginHandle, rollback: Rollback) -> None:
        self.connected: dict[str, Person] = {}
        self.ids: OrderedDict[str, str] = OrderedDict()
        self.last_sides: OrderedDict[str, Side] = OrderedDict()
        """A player may leave before their bomb lands."""
        self.given_sides: OrderedDict[str, Side] = OrderedDict()
        """By `world.set_side`. They outlast a death and a disconnection."""
        self.roles: dict[str, tuple[str, ...]] = {}
        """The ids in `[world.roles]`."""
        self.game_roles: Collection[str] = ()
        self.names_are_ids = True
        """False on a live game, where a name may be anyone's."""
        self.ignores_case = False
        """True in a game where `ann` and `Ann` cannot be two players."""
        self.changes = 0
        self._hp = hp
        self._keep = rollback.keep
        rollback.afterwards.append(self._changed)

    def folded(self, name: str) -> str:
        """The form in which the game compares players' names and ids."""
        return name.lower() if self.ignores_case else name

    def is_among(self, name: str | None, names: Iterable[str | None]) -> bool:
        if name and self.ignores_case:
            return name.lower() in (each.lower() for each in names if each)
        return name is not None and name in names

    def spelt(self, name: str, names: Collection[str] | None = None) -> str:
        """As it is spelt among `names`, which are by default those of the connected players."""
        names = self.connected if names is None else names
        if name in names or not self.ignores_case:
            return name
        return next((each for each in names if each.lower() == name.lower()), name)

    def side_of(self, player: str) -> Side | None:
        person = self.connected.get(self.spelt(player))
        return person.side if person else None

    def id_of(self, player: str) -> str | None:
        return self.ids.get(self.spelt(player, self.ids), player if self.names_are_ids else None)

    def has_role(self, player: str, role: str) -> bool:
        person = self.connected.get(self.spelt(player))
        return self.is_among(self.id_of(player), self.roles.get(role, ())) or bool(person and role in person.roles)

    def check_role(self, role: str | None) -> None:
        if role is not None and role not in (known := {ADMIN, *self.roles, *self.game_roles}):
            raise HardpointError(
                f"there is no role '{role}'. Add it to [world.roles] in mission.toml. {suggest(role, known)}"
            )

    def use_roles(self, roles: Mapping[str, tuple[str, ...] | str]) -> None:
        self.roles = {role: (ids,) if isinstance(ids, str) else ids for role, ids in roles.items()}
        self._changed()

    def identify(self, player: str, id: str | None) -> None:
        self._remember(self.ids, player, id)

    def give_side(self, player: str, side: Side | None) -> None:
        self._remember(self.given_sides, player, side)

    def connect(self, player: str, person: Person) -> None:
        """Or they have changed."""
        before = self.connected.get(player)
        if person == before:
            return
        self._keep(self.connected)
        self.connected[player] = person
        self._changed()
        if before is None:
            self._hp.emit(events.PlayerConnected(player))
        elif before.side != person.side:
            self._hp.emit(events.SideChanged(player, person.side))

    def change(self, player: str, **fields: Any) -> None:
        if player in self.connected:
            self.connect(player, replace(self.connected[player], **fields))

    def note_seat(self, player: str, side: Side, from_game: bool) -> None:
        person = self.connected.get(player) or Person(side, from_game, only_seated=from_game)
        self.connect(player, replace(person, side=side, has_died=False))
        self._remember(self.last_sides, player, side)

    def disconnect(self, player: str) -> None:
        if player in self.connected:
            self._keep(self.connected)
            del self.connected[player]
            self._changed()
            self._hp.emit(events.PlayerDisconnected(player))

    def _remember(self, latest: OrderedDict[str, Any], player: str, value: str | None) -> None:
        self._keep(latest)
        if latest.pop(player, None) != value:
            self._changed()
        if value is not None:
            latest[player] = value
        if len(latest) > MOST_REMEMBERED:
            latest.popitem(last=False)

    def _changed(self) -> None:
        self.changes += 1
