"""One host under test: what a test can read from it and do to it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from hardpoint import Emitted, HardpointError, Host, suggest
from hardpoint_plugins.designations import Designation
from hardpoint_plugins.http import HttpRequest
from hardpoint_plugins.ui import Mark, MenuItem
from hardpoint_plugins.world import Unit

Where = Mapping[str, Any] | Callable[[Any], object] | None
"""Fields that an event must have, or a function that says whether it is wanted."""


class ModError(AssertionError):
    """A mod failed during a test, or what the test waited for never came."""


class Peer:
    """A subclass says which host it is, and raises `ModError` in `_checked` if a mod has failed."""

    @property
    def host(self) -> Host:
        raise NotImplementedError

    def _heard(self) -> Sequence[Emitted]:
        raise NotImplementedError

    def _checked(self, result: Any) -> Any:
        raise NotImplementedError

    def now(self) -> float:
        return self.host.now()

    def use(self, service: str) -> Any:
        return self.host.use(service)

    def events(self, name: str, where: Where = None) -> list[Any]:
        """The data of each such event so far, oldest first."""
        self._check_name(name)
        return [each.data for each in self._heard() if each.event == name and matches(each.data, where)]

    def logs(self) -> list[str]:
        return [event.text for event in self.events("log")]

    def messages(self, player: str | None = None) -> list[str]:
        """The text of each message so far, or of those that reached `player`."""
        side = self.use("world").player_side(player) if player else None
        shown = self.events("message")
        return [e.text for e in shown if player is None or (e.player in (None, player) and e.side in (None, side))]

    def panels(self, player: str) -> list[str]:
        """The text of each panel on that player's screen."""
        return list(self.use("ui").panels(player))

    def marks(self, player: str | None = None) -> list[Mark]:
        return list(self.use("ui").marks({"player": player} if player else None))

    def designations(self, code: int | str | None = None) -> list[Designation]:
        return list(self.use("designations").all(code))

    def menu(self, player: str) -> list[str]:
        """Each entry that the player can click, as "Section/Entry"."""
        return ["/".join(path) for path in _entries(self.use("ui").menus(player))]

    def unit(self, name: str) -> Unit | None:
        unit: Unit | None = self.use("world").unit(name)
        return unit

    def state(self, mod: str) -> dict[Any, Any]:
        return self.host.state(mod)

    def spawn(self, unit: Mapping[str, Any]) -> None:
        self._checked(self.use("world").spawn(unit))

    def move(self, name: str, position: Mapping[str, Any]) -> None:
        self._checked(self.use("world").move(self._live(name), position))

    def destroy(self, name: str, blame: Mapping[str, Any] | None = None) -> None:
        self._checked(self.use("world").destroy(self._live(name), blame))

    def damage(self, name: str, share: float, blame: Mapping[str, Any] | None = None) -> None:
        self._checked(self.use("world").damage(self._live(name), share, blame))

    def say(self, player: str, text: str) -> None:
        self._checked(self.use("picture").say(player, text))

    def place_mark(self, player: str, position: Mapping[str, Any], text: str) -> None:
        self._checked(self.use("ui").place_mark(player, position, text))

    def connect(self, player: str, id: str | None = None) -> bool:
        """A player comes onto the server, in no unit. False if a rule refuses."""
        return bool(self._checked(self.use("_world_players").connect(player, id)))

    def disconnect(self, player: str) -> None:
        self._checked(self.use("_world_players").disconnect(player))

    def attempt(self, player: str, action: str, details: Mapping[str, Any] | None = None) -> bool:
        """False if a rule refuses it. `details` are its `position` and its `unit`. The action itself is not done."""
        return bool(self._checked(self.use("_world_players").attempt(player, action, details)))

    def join(self, player: str, unit: str) -> bool:
        """False if a rule refuses."""
        return self._checked(self.use("world").join(player, unit)) is not None

    def leave(self, player: str) -> None:
        self._checked(self.use("world").leave(player))

    def click(self, player: str, path: str | Sequence[str]) -> None:
        self._checked(self.use("ui").click(player, path))

    def reach(self, milestone: str) -> bool:
        """Force it now, as `hardpoint ctl milestone` does. False if it cannot happen any more."""
        return bool(self._checked(self.use("milestones").reach(milestone)))

    def emit(self, event: str, data: object = None) -> None:
        self.host.emit(event, data)
        self._checked(None)

    def requests(self) -> list[HttpRequest]:
        """Each HTTP request so far, oldest first. None of them was sent."""
        return list(self._http().requests())

    def answer(self, url: str, reply: Mapping[str, Any]) -> None:
        """Give `reply` to the requests whose URL starts with `url`: those that wait now, and later ones."""
        self._http().answer(url, reply)

    def calls(self, name: str) -> list[list[Any]]:
        """The arguments of each such declared call so far, oldest first."""
        return list(self._declared().calls(name))

    def reply(self, name: str, result: object = None, error: str | None = None) -> None:
        """What that declared call gives from now on; or with `error`, why it fails."""
        self._declared().reply(name, result, error)

    def _declared(self) -> Any:
        host = self.host
        try:
            return host.use("_declared")
        except HardpointError:
            raise HardpointError("calls and reply are for a game that is not `live`.") from None

    def _http(self) -> Any:
        host = self.host
        try:
            return host.use("_http")
        except HardpointError:
            raise HardpointError("requests and answer need the http plugin, in a game that is not `live`.") from None

    def _live(self, name: str) -> str:
        """In a test, acting on a unit that is not there is a slip."""
        if self.unit(name) is None:
            raise HardpointError(f"there is no live unit '{name}'. {suggest(name, self.use('world').names())}")
        return name

    def _check_name(self, event: str) -> None:
        """A misspelt name would make "there was no such event" pass for ever."""
        self.host.on(event, len).cancel()


def matches(data: Any, where: Where) -> bool:
    if where is None or callable(where):
        return where is None or bool(where(data))
    return all(
        (data.get(key) if isinstance(data, dict) else getattr(data, key)) == value for key, value in where.items()
    )


def _entries(items: Sequence[MenuItem]) -> Iterator[tuple[str, ...]]:
    for item in items:
        yield from _entries(item.items) if item.items else [item.path]
