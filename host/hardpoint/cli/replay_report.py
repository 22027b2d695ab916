"""What a replay says of how well it kept to its record."""

from hardpoint.cli.output import Output
from hardpoint.core.errors import shorten
from hardpoint.core.values.times import clock
from hardpoint.host import Host

LONGEST_LINE, MOST_UNMATCHED = 1000, 20


class ReplayReport:
    def __init__(self, host: Host, output: Output) -> None:
        assert host.replay
        self._replay = host.replay
        self._output = output
        self._told = False
        host.listen(lambda emitted: self._tell_of_parting())

    def finish(self, diff: bool) -> bool:
        """True if the events differed."""
        replay, line = self._replay, self._output.line
        self._tell_of_parting()
        for note in replay.notes:
            line(note, "yellow")
        if replay.unmatched:
            line("Recorded input that no longer matched anything:", "yellow")
            for what, count in replay.unmatched.most_common(MOST_UNMATCHED):
                line(f"  {shorten(what, LONGEST_LINE)}{f' ({count} times)' if count > 1 else ''}", "yellow")
            if (more := len(replay.unmatched) - MOST_UNMATCHED) > 0:
                line(f"  and {more} more", "yellow")
        if replay.changed_at is not None:
            line(f"The replay left the record at {clock(replay.changed_at)}, when the prompt changed it.", "yellow")
        if (difference := replay.difference) is None:
            line(f"The events are the same as the recorded ones{'' if replay.ended else ', so far'}.", "green")
        elif diff:
            line(f"The first difference is at event {difference.number} (- recorded, + replayed):", "bold")
            self._show(" ", difference.before, "dim")
            self._show("-", difference.recorded or ["(no more events)"], "red")
            self._show("+", difference.replayed or ["(no more events)"], "green")
        else:
            line(f"The events differ from event {difference.number} on. Add --diff to see how.", "yellow")
        if difference and difference.causes:
            line("What may have caused it:", "yellow")
            for cause in difference.causes:
                line(f"  {cause}", "yellow")
        return difference is not None

    def _tell_of_parting(self) -> None:
        if not self._told and (difference := self._replay.difference):
            self._told = True
            self._output.line(f"The run parted from the record at event {difference.number}, and goes on.", "yellow")

    def _show(self, sign: str, events: list[str], style: str) -> None:
        for event in events:
            self._output.line(f"{sign} {shorten(event.rstrip(), LONGEST_LINE)}", style)
