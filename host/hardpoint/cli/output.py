"""What the person at the terminal sees."""

import logging
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, TextIO

from hardpoint.cli.screen import Screen, printable
from hardpoint.core.errors import shorten
from hardpoint.core.event_text import as_json
from hardpoint.core.events import Emitted
from hardpoint.core.records import Event, Log, ModFailed, ModReloaded, ModStarted, ModStopped
from hardpoint.core.systems.schedule import SystemInfo
from hardpoint.core.values.times import clock
from hardpoint.host import Host

if TYPE_CHECKING:
    from hardpoint.limits.profiler import Profile

_SOURCE_WIDTH = 12
_INDENT = " " * (len("00:00.00  ") + _SOURCE_WIDTH + 2)


class Output(Screen):
    def __init__(self, stream: TextIO, verbose: bool, show_peer: bool = False) -> None:
        super().__init__(stream)
        self.closing = False
        self._verbose = verbose
        self._show_peer = show_peer

    def event(self, emitted: Emitted) -> None:
        data = emitted.data
        text = data.describe() if isinstance(data, Event) else None
        if self.closing and not isinstance(data, Log | ModFailed):
            text = None
        if text is None and self._verbose:
            text = f"{emitted.event} {as_json(data)}"
        if text is None:
            return
        level = logging.INFO
        if isinstance(data, ModFailed):
            level = logging.ERROR
            text = f"{data.mod} failed: {text}"
            if data.traceback.count(": in ") > 1:
                text += f"\n{data.traceback}"
        elif isinstance(data, Log) and data.level == "warning":
            level, text = logging.WARNING, f"warning: {text}"
        self._note(level, f"{clock(emitted.t)}  {emitted.source}  {text}")
        self._write(
            (f"{clock(emitted.t)}  ", "dim"),
            (f"peer {emitted.peer:<3} " if self._show_peer else "", "blue"),
            (f"{emitted.source:<{_SOURCE_WIDTH}}  ", "bold cyan" if isinstance(data, Log) else "dim"),
            (printable(text).replace("\n", f"\n{_INDENT}"), _style(data)),
        )

    def explain(self, text: str) -> None:
        """Under the failure that it belongs to."""
        self._write((_INDENT + printable(text).replace("\n", f"\n{_INDENT}"), "yellow"))

    def running(self, host: Host, speed: float | None, seconds: float | None) -> None:
        pace = "at full speed" if speed is None else "in real time" if speed == 1 else f"at {speed:g}x speed"
        until = "" if seconds is None else f" for {seconds:g} s"
        hint = "" if speed is None or host.replay else " Save a mod to reload it; Ctrl-C stops."
        seed = f", with --seed {host.seed}" if host.seed else ""
        text = f"{'Replaying' if host.replay else 'Running'} {host.name} {pace}{until}{seed}."
        self._note(logging.INFO, text)
        self._write((printable(text + hint), "bold"))

    def finished(self, host: Host) -> None:
        failures = f", with {host.failures} failure(s)" if host.failures else ""
        self.line(f"Stopped at {clock(host.now())}{failures}.", "bold red" if failures else "bold")

    def line(self, text: str, style: str) -> None:
        self._note(logging.INFO, text)
        self._write((printable(text), style))

    def notice(self, text: str) -> None:
        """It can hold a secret, such as the console's link, so only a warning is logged."""
        if text.startswith("Warning: "):
            self._note(logging.WARNING, text.removeprefix("Warning: "))
        self._write((printable(text), "bold blue"))

    def problem(self, message: str) -> None:
        self._note(logging.ERROR, message)
        self._write((printable(f"error: {message}"), "red"))

    def systems(self, systems: Sequence[SystemInfo]) -> None:
        from rich.text import Text
        from rich.tree import Tree

        tree = Tree(Text("Systems, in running order" if systems else "There are no systems.", "bold"))
        for point, group in groupby(systems, lambda system: system.point):
            branch = tree.add(Text(point, "bold"))
            for system in group:
                branch.add(Text.assemble((printable(system.name), "cyan"), (printable(_details(system)), "dim")))
        self.print(tree)

    def _profile(self, profile: "Profile") -> None:
        from hardpoint.cli.profile_tables import profile_tables

        self.print(profile_tables(profile))

    def _note(self, level: int, text: str) -> None:
        """Keep a line, where there is a log."""


def _style(data: object) -> str:
    match data:
        case ModFailed():
            return "red"
        case Log(level="warning") | ModStopped():
            return "yellow"
        case ModStarted() | ModReloaded():
            return "green"
    return "" if isinstance(data, Log) else "magenta"


def _details(system: SystemInfo) -> str:
    parts = [f"{system.components} component(s)"]
    if system.every:
        parts.append(f"every {system.every:g} s")
    parts += [f"after {name}" for name in system.after] + [f"before {name}" for name in system.before]
    if system.diagnostics is not None:
        shown = system.diagnostics if isinstance(system.diagnostics, str) else as_json(system.diagnostics)
        parts.append(shorten(shown, 200))
    return "  " + ", ".join(parts)
