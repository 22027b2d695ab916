"""What a host does first about the crash before it. If the run is over, this is all that it does."""

import contextlib
from pathlib import Path

from hardpoint.cli.report import RunReport
from hardpoint.core.events import Emitted
from hardpoint.core.records import Log, event_name
from hardpoint.journal import layout
from hardpoint.mods.switches import SwitchFile, failure_of
from hardpoint.supervisor.hosted import SupervisedLifeline


def note_crash(lifeline: SupervisedLifeline, report: RunReport) -> None:
    """In the dead host's journal, and among the switches, which keep the mod stopped."""
    crash, journal, folder = lifeline.crashes[-1], lifeline.left["journal"], lifeline.left["data_folder"]
    if journal and Path(journal).is_file():
        with contextlib.suppress(OSError), Path(journal).open("ab") as file:
            file.write(layout.crash_note(crash))
    if crash.mod and folder:
        switch_file = SwitchFile(Path(folder), report.warn, lifeline)
        switches = switch_file.read()
        switches.crashed[crash.mod] = crash
        switch_file.write(switches)
        switch_file.close()


def tell_of_end(lifeline: SupervisedLifeline, report: RunReport) -> None:
    report.begin()
    for crash in lifeline.crashes:
        data = failure_of(crash) if crash.mod else Log("warning", f"the host {crash.what}.")
        for listener in report.listeners:
            listener(Emitted(lifeline.played, 1, event_name(type(data)), "host", data))
    report.problem(f"the run has ended with a crash. {lifeline.verdict}".rstrip())
