"""Chat commands: `-name rest`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from hardpoint import Handle, HardpointError, Holdings, PluginHandle
from hardpoint_plugins.ui.records import CommandOptions, Message
from hardpoint_plugins.world import People, Side

HELP_SECONDS = 20


class Command(NamedTuple):
    name: str
    run: Callable[[str, str], object]
    options: CommandOptions


class Commands:
    def __init__(self, hp: PluginHandle, people: People) -> None:
        self.changes = 0
        self._hp = hp
        self._people = people
        self._commands: Holdings[tuple[object, ...], Command] = hp.holdings("chat commands", self._count_change)

    def add(self, owner: str, name: str, run: Callable[[str, str], object], options: CommandOptions) -> Handle:
        """One of the same mod, audience and name is replaced."""
        command = Command(name.removeprefix("-").removeprefix("/").lower(), run, options)
        if command.name.split() != [command.name]:
            raise HardpointError(f"a command's name is one word, such as \"score\"; '{name}' is not.")
        self._people.check_role(options.role)
        self._commands.put(key := (owner, options.side, options.player, options.role, command.name), command)
        return Handle(partial(self._remove, key, command))

    def all(self) -> list[Command]:
        return list(self._commands.values())

    def as_heard(self, text: str) -> str | None:
        """A line that gives a command, as a game passes it on. Nothing for any other line."""
        name, _ = _split(text, ("-", "/"))
        is_known = any(name == each.name.casefold() or (name == "help" and each.options.help) for each in self.all())
        return f"-{text.strip()[1:]}" if is_known else None

    def hear(self, player: str, side: Side, text: str) -> None:
        """An unknown command gets no answer, since it may be meant for another program on the server."""
        name, rest = _split(text, ("-",))
        offered = [each for each in self.all() if name and each.options.is_for(player, side, self._people)]
        if name == "help" and (lines := sorted({f"-{c.name}: {c.options.help}" for c in offered if c.options.help})):
            self._hp.emit(Message("\n".join(lines), None, player, HELP_SECONDS, self._hp.id))
        for command in offered:
            if command.name.casefold() == name:
                command.run(player, rest)

    def _count_change(self, *change: object) -> None:
        self.changes += 1

    def _remove(self, key: tuple[object, ...], command: Command) -> None:
        if self._commands.get(key) is command:
            self._commands.remove(key)


def _split(text: str, signs: tuple[str, ...]) -> tuple[str | None, str]:
    word, rest, *_ = (*text.strip().split(maxsplit=1), "", "")
    return word[1:].casefold() if word.startswith(signs) else None, rest
