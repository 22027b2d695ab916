"""What a host does first about the crash before it. If the run is over, this is all that it does."""

import contextlib
from pathlib import Path

from hardpoint.cli.report import RunReport
from hardpoint.core.events import Emitted
from hardpoint.core.records import Log, event_name
from hardpoint.journal import layout
from hardpoint.mods.switches import SwitchFile, failure_of
from hardpoint.supervisor.hosted import SupervisedLifeline, lifeline
from hardpoint.system.hangup import Hangup


def only_reports_crash(hangup: Hangup, report: RunReport) -> bool:
    """Take over from the last host. True if the supervisor started this process only to tell of its crash."""
    if (supervised := lifeline()) is None:
        return False
    supervised.on_stop, supervised.on_stillness = hangup.hang_up, report.stood_still
    if supervised.crashes:
        report.has_begun_before = bool(supervised.left["has_begun"])
        _note_crash(supervised, report)
    if supervised.verdict is not None:
        _report_end(supervised, report)
    return supervised.verdict is not None


def _note_crash(supervised: SupervisedLifeline, report: RunReport) -> None:
    """In the dead host's journal, and among the switches, which keep the mod stopped."""
    crash, journal, folder = supervised.crashes[-1], supervised.left["journal"], supervised.left["data_folder"]
    if journal and Path(journal).is_file():
        with contextlib.suppress(OSError), Path(journal).open("ab") as file:
            file.write(layout.crash_note(crash))
    if crash.mod and folder:
        switch_file = SwitchFile(Path(folder), report.warn, supervised)
        switches = switch_file.read()
        switches.crashed[crash.mod] = crash
        switch_file.write(switches)
        switch_file.close()


def _report_end(supervised: SupervisedLifeline, report: RunReport) -> None:
    report.begin()
    for crash in supervised.crashes:
        data = failure_of(crash) if crash.mod else Log("warning", f"the host {crash.what}.")
        for listener in report.listeners:
            listener(Emitted(supervised.played, 1, event_name(type(data)), "host", data))
    report.problem(f"the run has ended with a crash. {supervised.verdict}".rstrip())
