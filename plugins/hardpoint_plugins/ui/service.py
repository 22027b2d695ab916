"""The `ui` service."""

import itertools
from collections.abc import Callable

import msgspec

from hardpoint import Handle, HardpointError, Holdings, PluginHandle, suggest
from hardpoint_plugins.ui.menus import Menus, read_path
from hardpoint_plugins.ui.records import (
    Audience,
    Mark,
    MarkAdded,
    MarkOptions,
    MarkRemoved,
    MenuItem,
    MenuOptions,
    Message,
    MessageOptions,
    Text,
)
from hardpoint_plugins.world import Unit, World

MarkKey = str | int


class Ui:
    """Messages, map marks and menus, each for everyone, a side or a player, and owned by a mod."""

    def __init__(self, hp: PluginHandle, world: World) -> None:
        self._hp = hp
        self._world = world
        self._marks: Holdings[tuple[str, str], Mark] = hp.holdings("marks", self._mark_changed)
        self._mark_ids = itertools.count(1)
        self._menus = Menus(hp)
        hp.on("round_started", self._remove_all_marks)

    def message(self, text: Text, options: MessageOptions | None = None) -> None:
        """Show text to players."""
        options = options or MessageOptions()
        self._hp.emit(Message(text, options.side, options.player, options.duration, self._caller()))

    def mark(self, key: MarkKey, options: MarkOptions) -> int:
        """Draw a mark, in place of any of yours with that key. Gives its id, which is never reused."""
        owner, position = self._caller(), self._world.locate(options.position)
        mark = Mark(
            next(self._mark_ids), str(key), owner, position, options.text, options.color, options.shapes,
            options.side, options.player, options.author,
        )  # fmt: skip
        self._marks.put((owner, mark.key), mark)
        return mark.id

    def unmark(self, key: MarkKey) -> bool:
        """Remove a mark of yours. False if there is none."""
        return self._marks.remove((self._caller(), str(key))) is not None

    def marks(self, viewer: Audience | None = None) -> tuple[Mark, ...]:
        """Every mod's marks, oldest first; or only those that a side or a player can see."""
        marks = sorted(self._marks.values(), key=lambda mark: mark.id)
        if viewer is None:
            return tuple(marks)
        side = self._unit_of(viewer.player).side if viewer.player else viewer.side
        return tuple(mark for mark in marks if Audience(mark.side, mark.player).includes(viewer.player, side))

    def menu(
        self, path: str | tuple[str, ...], f: Callable[[str], object], options: MenuOptions | None = None
    ) -> Handle:
        """Add a menu entry that calls `f(player)`. The path is a list of labels, or "Section/Entry"."""
        return self._menus.add(self._caller(), read_path(path), f, options or MenuOptions())

    def menus(self, player: str) -> tuple[MenuItem, ...]:
        """The menu tree that a player sees."""
        return self._menus.tree(self._unit_of(player))

    def menu_changes(self) -> int:
        """A count that rises whenever any menu entry comes or goes."""
        return self._menus.changes

    def click(self, player: str, path: str | tuple[str, ...]) -> None:
        """Press an entry as that player would."""
        self._menus.click(player, self._unit_of(player), read_path(path))

    def _caller(self) -> str:
        return self._hp.caller() or self._hp.id

    def _unit_of(self, player: str) -> Unit:
        unit = self._world.player(player)
        if unit is None:
            raise HardpointError(f"there is no player '{player}'. {suggest(player, self._world.players())}")
        return unit

    def _remove_all_marks(self, event: object) -> None:
        for key in list(self._marks):
            self._marks.remove(key)

    def _mark_changed(self, key: tuple[str, str], old: Mark | None, new: Mark | None) -> None:
        if old:
            self._hp.emit(MarkRemoved(old.id, old.key, old.owner, old.side, old.player))
        if new:
            self._hp.emit(MarkAdded(*msgspec.structs.astuple(new)))
