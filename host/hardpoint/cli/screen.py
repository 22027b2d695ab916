"""Puts lines on a stream. rich is slow to load and to print, so a line for a file or a pipe goes without it."""

import contextlib
import io
import os
import re
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Mods and missions write this text, and a control character could take over the terminal."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


class Screen:
    def __init__(self, stream: TextIO) -> None:
        if isinstance(stream, io.TextIOWrapper):  # an older Windows console cannot show every name
            stream.reconfigure(errors="backslashreplace")
        self._stream = stream
        self._is_terminal = bool(stream and stream.isatty())
        self._has_colour = self._is_terminal or not os.environ.keys().isdisjoint(("FORCE_COLOR", "TTY_COMPATIBLE"))
        self._console = _new_console(stream) if self._has_colour else None

    @property
    def console(self) -> "Console":
        self._console = self._console or _new_console(self._stream)
        return self._console

    def print(self, line: "RenderableType") -> None:
        from rich.text import Text

        with contextlib.suppress(OSError):
            self.console.print(line, soft_wrap=isinstance(line, Text))

    def _write(self, *parts: tuple[str, str]) -> None:
        """One line. Each part is a text and its style."""
        if self._has_colour:
            from rich.text import Text

            self.print(Text.assemble(*parts))
        else:
            with contextlib.suppress(OSError):
                print("".join(text for text, _ in parts).expandtabs() + "\n", end="", file=self._stream, flush=True)

    def _move_to(self, stream: TextIO) -> None:
        self._stream = stream
        if self._console:
            self._console.file = stream


def _new_console(stream: TextIO) -> "Console":
    from rich.console import Console

    class Lasting(Console):
        def on_broken_pipe(self) -> None:
            """rich would exit. Losing the terminal must not end the mission."""
            self.quiet = True

    return Lasting(file=stream, soft_wrap=True, highlight=False)
