"""Chat commands: `-name rest`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from hardpoint import Handle, HardpointError, Holdings, PluginHandle
from hardpoint_plugins.ui.records import CommandOptions, Message
from hardpoint_plugins.world import Side

HELP_SECONDS = 20


class _Command(NamedTuple):
    name: str
    run: Callable[[str, str], object]
    options: CommandOptions


class Commands:
    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._commands: Holdings[tuple[object, ...], _Command] = hp.holdings("chat commands")

    def add(self, owner: str, name: str, run: Callable[[str, str], object], options: CommandOptions) -> Handle:
        """One of the same mod, audience and name is replaced."""
        command = _Command(name.removeprefix("-").casefold(), run, options)
        if command.name.split() != [command.name]:
            raise HardpointError(f"a command's name is one word, such as \"score\"; '{name}' is not.")
        self._commands.put(key := (owner, options.side, options.player, command.name), command)
        return Handle(partial(self._remove, key, command))

    def hear(self, player: str, side: Side, text: str) -> None:
        """An unknown command gets no answer, since it may be meant for another program on the server."""
        word, rest, *_ = (*text.strip().split(maxsplit=1), "", "")
        if not word.startswith("-"):
            return
        name = word[1:].casefold()
        offered = [each for each in self._commands.values() if each.options.includes(player, side)]
        if name == "help" and (lines := sorted({f"-{c.name}: {c.options.help}" for c in offered if c.options.help})):
            self._hp.emit(Message("\n".join(lines), None, player, HELP_SECONDS, self._hp.id))
        for command in offered:
            if command.name == name:
                command.run(player, rest)

    def _remove(self, key: tuple[object, ...], command: _Command) -> None:
        if self._commands.get(key) is command:
            self._commands.remove(key)
