"""Brings what the game tells into the world: units, players, deaths, chat and map marks."""

from collections.abc import Callable

from hardpoint import PluginHandle, convert
from hardpoint_plugins.dcs.link.wire import SIDE_NUMBERS
from hardpoint_plugins.picture import Picture
from hardpoint_plugins.ui import MarkOptions, Ui
from hardpoint_plugins.world import Mirror, Position, UnitSpec, World

COAST_SECONDS = 20
"""The hook speaks of a moving unit every 5 s, or as often as its sweeps allow."""
_SIDES = {str(number): side for side, number in SIDE_NUMBERS.items()}
_LONGEST_NAME = 200


class Arrivals:
    mirror: Mirror

    def __init__(self, hp: PluginHandle) -> None:
        self.moving = False
        """A paused game's units still have their velocities."""
        self._hp = hp
        self._world: World = hp.use("world")
        self._ui: Ui = hp.use("ui")
        self._picture: Picture = hp.use("picture")
        self._types: dict[str, dict[str, object]] = {}
        self._unconfirmed: set[str] = set()
        """Units from before the link dropped, which the game has not named since."""
        self._marks: set[str] = set()

    def hearers(self) -> dict[str, Callable[..., None]]:
        verbs = ("type", "unit", "move", "player", "gone", "swept", "chat", "marked", "unmarked")
        return {verb: getattr(self, f"_{verb}") for verb in verbs}

    def start_over(self) -> None:
        self._unconfirmed = set(self.mirror.players)
        for id in list(self._marks):
            self._unmarked(id)

    def _type(self, name: str, radar_range: str, *attributes: str) -> None:
        self._types[name] = {
            "attributes": sorted(filter(None, attributes)),
            "detection_range": round(float(radar_range)),
        }

    def _unit(
        self, name: str, side: str, kind: str, type: str, group: str, x: str, y: str, z: str, heading: str
    ) -> None:
        name = name[:_LONGEST_NAME]
        said: dict[str, object] = {
            "name": name,
            "side": _SIDES[side],
            "kind": kind,
            "type": type or None,
            "heading": float(heading),
        }
        said |= {"group": group[:_LONGEST_NAME] or None, "position": {"x": float(x), "y": float(y), "z": float(z)}}
        spec = convert(said | self._types[type], UnitSpec, name)
        before = self._world.unit(name) if name in self._unconfirmed else None
        self._unconfirmed.discard(name)
        if not (before and (before.side, before.type) == (spec.side, spec.type) and name in self.mirror.players):
            self.mirror.add(spec)

    def _move(self, name: str, centimetres: str) -> None:
        numbers = [int(number) / 100 for number in centimetres.split()]
        x, y, z, north, up, east, heading = numbers
        if max(map(abs, numbers)) > 1e9:
            raise ValueError(f"{name} is nowhere")
        coast = COAST_SECONDS if self.moving else 0
        self.mirror.move(
            name[:_LONGEST_NAME], Position(x, y, z), Position(north, up, east), heading, self._hp.now(), coast
        )

    def _player(self, name: str, player: str) -> None:
        self.mirror.seat(name[:_LONGEST_NAME], player[:_LONGEST_NAME] or None)

    def _gone(self, name: str, reason: str) -> None:
        self.mirror.remove(name[:_LONGEST_NAME], "destroyed" if reason == "destroyed" else "removed")

    def _swept(self) -> None:
        for name in sorted(self._unconfirmed):
            self.mirror.remove(name, "removed")
        self._unconfirmed.clear()

    def _chat(self, player: str, side: str, text: str) -> None:
        if player and text:
            self._picture.say(player[:_LONGEST_NAME], text[:500], _SIDES.get(side) or "neutral")

    def _marked(self, id: str, side: str, author: str, x: str, z: str, text: str) -> None:
        said = {"position": {"x": float(x), "z": float(z)}, "text": text, "side": _SIDES.get(side)}
        self._ui.mark(id, convert(said | {"author": author[:_LONGEST_NAME] or None}, MarkOptions, "mark"))
        self._marks.add(id)

    def _unmarked(self, id: str) -> None:
        self._ui.unmark(id)
        self._marks.discard(id)
