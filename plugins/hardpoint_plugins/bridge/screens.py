"""Panels and chat commands, as the bridge's commands."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator

from hardpoint import PluginHandle
from hardpoint_plugins.bridge.protocol import Command, command
from hardpoint_plugins.ui import UiAccess
from hardpoint_plugins.world import People, World

MOST_LINES = 30
"""On one player's screen."""
REDRAW_SECONDS = 0.2
MESSAGE_SECONDS, MESSAGE_REST_SECONDS = 10, 60
MENU_ENTRY = "Status board"


class PanelSender:
    """A game with no panels shows them as a message: on taking a unit, after a change, and from the menu."""

    def __init__(self, hp: PluginHandle, ui: UiAccess, people: People) -> None:
        self.traits: Collection[str] = ()
        self._hp = hp
        self._world: World = hp.use("world")
        self._panels = ui.panels
        self._people = people
        self._texts: dict[str, str] = {}
        """For each connected player."""
        self._read_at_change: object = None
        self._due_at = -math.inf
        self.start_over()
        hp.on("player_joined", lambda event: self.show_again(event.player))
        hp.on("player_disconnected", lambda event: self.show_again(event.player))

    def start_over(self) -> None:
        self._shown: dict[str, tuple[str, float]] = {}
        """What each player was last sent, and when."""

    def show_again(self, player: str) -> None:
        self._shown.pop(player, None)
        self._due_at = -math.inf

    def needs_menu_entry(self) -> set[str]:
        return set() if "panels" in self.traits else {player for player, text in self._texts.items() if text}

    def commands(self) -> Iterator[Command]:
        if (now := self._hp.now()) < self._due_at:
            return
        self._due_at = now + REDRAW_SECONDS
        if (change := (self._panels.changes, self._people.changes)) != self._read_at_change:
            self._read_at_change, self._texts = change, {name: self._text_for(name) for name in self._people.connected}
        readers: defaultdict[str, list[str]] = defaultdict(list)
        for player, text in self._texts.items():
            shown, at = self._shown.get(player, (None, -math.inf))
            if text == shown:
                continue
            if "panels" in self.traits:
                readers[text].append(player)
            elif text and now >= at + MESSAGE_REST_SECONDS and self._world.player(player):
                yield command("message", text=text, seconds=MESSAGE_SECONDS, to=[player])
            else:
                continue
            self._shown[player] = text, now
        for text, players in readers.items():
            yield command("panel", text=text, to=players)

    def _text_for(self, player: str) -> str:
        lines = "\n\n".join(self._panels.seen_by(player)).split("\n")
        return "\n".join(lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], "..."])


class CommandSender:
    """The game must know the commands, to keep them out of its chat."""

    def __init__(self, ui: UiAccess, people: People) -> None:
        self.traits: Collection[str] = ()
        self._commands = ui.commands
        self._people = people
        self.start_over()

    def start_over(self) -> None:
        self._read_at_change: object = None
        self._told: list[Command] | None = None

    def commands(self) -> Iterator[Command]:
        change = self._commands.changes, self._people.changes
        if "commands" in self.traits and change != self._read_at_change:
            self._read_at_change = change
            if (listed := self._listed()) != self._told:
                self._told = listed
                yield command("commands", commands=listed, fold=_folding("".join(each["name"] for each in listed)))

    def _listed(self) -> list[Command]:
        people, by_name = self._people, defaultdict(list)
        for each in self._commands.all():
            by_name[each.name].append(each.options)
        is_mods = "help" in by_name
        by_name["help"] += [each.options for each in self._commands.all() if each.options.help]
        listed = []
        for name, offers in by_name.items():
            if not offers:
                continue
            entry: Command = {"name": name}
            if name != "help" or is_mods:
                entry["help"] = next((each.help for each in offers if each.help), "")
            if all(each.side or each.player or each.role for each in offers):
                entry["to"] = [
                    player
                    for player, person in people.connected.items()
                    if any(each.is_for(player, person.side, people) for each in offers)
                ]
            listed.append(entry)
        return listed


def _folding(letters: str) -> dict[str, str]:
    """Lua knows the case of plain letters only, and the plain spaces. It must find each command that the host would."""
    forms = {form for letter in letters for form in (letter, letter.upper(), letter.casefold()) if len(form) == 1}
    spaces = dict.fromkeys("\x85\xa0\u2002\u2003\u2009\u202f\u3000", " ")
    return {form: form.casefold() for form in sorted(forms) if not form.isascii()} | spaces
