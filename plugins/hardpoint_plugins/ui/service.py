"""The `ui` service."""

from collections.abc import Callable
from typing import NamedTuple

from hardpoint import Handle, HardpointError, PluginHandle, suggest
from hardpoint_plugins.ui.commands import Commands
from hardpoint_plugins.ui.effects import EffectStore
from hardpoint_plugins.ui.marks import MarkStore
from hardpoint_plugins.ui.menus import MenuStore, read_path
from hardpoint_plugins.ui.pace import MessagePace
from hardpoint_plugins.ui.panels import Panels
from hardpoint_plugins.ui.records import (
    Audience,
    CommandOptions,
    Effect,
    FlareColour,
    Mark,
    MarkOptions,
    MenuItem,
    MenuOptions,
    Message,
    MessageOptions,
    SmokeColour,
    Text,
)
from hardpoint_plugins.world import Name, Point, Side, Unit, World, WorldAccess

MarkKey = str | int


class UiAccess(NamedTuple):
    """What the `join_ui` hook is given."""

    commands: Commands
    panels: Panels


class Ui:
    """Messages, panels, map marks, menus, chat commands and effects. Each is owned by a mod."""

    def __init__(
        self, hp: PluginHandle, access: WorldAccess, marks: MarkStore, menus: MenuStore, parts: UiAccess
    ) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._permits = access.orders.permits
        self._pace = MessagePace(hp) if access.orders.is_live else None
        self._marks = marks
        self._commands, self._panels = parts
        self._people = access.people
        self._menus = menus
        self._effects = EffectStore(hp)

    def message(self, text: Text, options: MessageOptions | None = None) -> None:
        """Show text to players."""
        options = options or MessageOptions()
        if self._pace:
            self._pace.count(self._hp.calling_mod() or self._hp.id)
        self._hp.emit(Message(text, options.side, options.player, options.duration, self._caller()))

    def panel(self, key: MarkKey, text: Text | None = None, options: Audience | None = None) -> bool:
        """Keep text on screen, in place of yours with that key and audience. With no text it goes, if there is one."""
        if not text:
            return self._panels.remove(self._caller(), str(key), options)
        self._panels.show(self._caller(), str(key), text, options or Audience())
        return True

    def panels(self, player: str) -> tuple[str, ...]:
        """The text of each panel that a connected player sees, oldest first."""
        self._side_of(player)
        return self._panels.seen_by(player)

    def mark(self, key: MarkKey, options: MarkOptions) -> int:
        """Draw a mark, in place of any of yours with that key. Gives its id, which is never reused."""
        if options.author and not self._permits("place_mark", self._hp.calling_mod()):
            return 0
        return self._marks.draw(self._caller(), str(key), options)

    def unmark(self, key: MarkKey) -> bool:
        """Remove a mark of yours. False if there is none."""
        return self._marks.erase(self._caller(), str(key))

    def place_mark(self, player: str, position: Point, text: Text) -> int | None:
        """Draw a mark as that player would, so that it outlasts your mod. Gives its id, if it is allowed."""
        if not self._permits("place_mark", self._hp.calling_mod()):
            return None
        options = MarkOptions(
            position=position, text=text, side=self._unit_of(player).side, author=self._people.spelt(player)
        )
        return self._marks.draw_for_player(self._hp.id, None, options)

    def remove_placed_mark(self, id: int) -> bool:
        """Remove a mark that `place_mark` drew, as its player would. False if there is none."""
        return self._marks.erase(self._hp.id, str(id))

    def marks(self, viewer: Audience | None = None) -> tuple[Mark, ...]:
        """Every mod's marks, oldest first; or only those that a side or a player can see."""
        marks = self._marks.all()
        if viewer is None:
            return tuple(marks)
        side = self._side_of(viewer.player) if viewer.player else viewer.side
        player, people = viewer.player, self._people
        return tuple(mark for mark in marks if Audience(mark.side, mark.player).includes(player, side, people))

    def menu(
        self, path: str | tuple[str, ...], f: Callable[[str], object], options: MenuOptions | None = None
    ) -> Handle:
        """Add a menu entry that calls `f(player)`. The path is a list of labels, or "Section/Entry"."""
        return self._menus.add(self._caller(), read_path(path), f, options or MenuOptions())

    def menus(self, player: str) -> tuple[MenuItem, ...]:
        """The menu tree that a player sees."""
        return self._menus.tree(self._unit_of(player))

    def menu_changes(self) -> int:
        """A count that rises whenever any player's menu may have changed."""
        return self._menus.changes + self._people.changes

    def click(self, player: str, path: str | tuple[str, ...]) -> None:
        """Press an entry as that player would."""
        if self._permits("click", self._hp.calling_mod()):
            self._menus.click(self._people.spelt(player), self._unit_of(player), read_path(path))

    def command(self, name: Name, f: Callable[[str, str], object], options: CommandOptions | None = None) -> Handle:
        """Call `f(player, rest)` when a player says `-name rest`, in any case, or in Luanti `/name rest`."""
        return self._commands.add(self._caller(), name, f, options or CommandOptions())

    def smoke(self, position: Point, color: SmokeColour) -> Handle:
        """Light smoke. It lasts until it is cancelled, or your mod goes."""
        return self._effects.smoke(self._caller(), self._world.locate(position), color)

    def smokes(self) -> tuple[Effect, ...]:
        """Every mod's smoke that is still burning, oldest first."""
        return self._effects.smokes()

    def flare(self, position: Point, color: FlareColour) -> None:
        """Send up a signal flare."""
        self._effects.flare(self._caller(), self._world.locate(position), color)

    def sound(self, file: Name, options: Audience | None = None) -> None:
        """Play a sound that the game has, such as a file in the `.miz`."""
        self._effects.sound(self._caller(), file, options or Audience())

    def _caller(self) -> str:
        return self._hp.caller() or self._hp.id

    def _side_of(self, player: str) -> Side:
        side = self._people.side_of(player)
        if side is None:
            raise HardpointError(f"there is no player '{player}'. {suggest(player, self._people.connected)}")
        return side

    def _unit_of(self, player: str) -> Unit:
        unit = self._world.player(player)
        if unit is None:
            raise HardpointError(f"there is no player '{player}'. {suggest(player, self._world.players())}")
        return unit
