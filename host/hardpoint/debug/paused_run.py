"""What the editor can ask while the run stands still: the stack, and values."""

from collections.abc import Callable

from hardpoint.core.errors import HardpointError
from hardpoint.core.values.times import clock
from hardpoint.debug.call_tracker import CallTracker
from hardpoint.debug.records import Stop
from hardpoint.debug.sources import Sources
from hardpoint.debug.wire import Message
from hardpoint.inspection.subjects import StackFrame
from hardpoint.inspection.values import ShownValue, of_python, of_variables, summary

PAGE, LONGEST_PAGE = 100, 10_000


class PausedRun:
    def __init__(self, stop: Stop, tracker: CallTracker, sources: Sources, hide: Callable[[str], str]) -> None:
        self.stop = stop
        self._tracker, self._frames = tracker, stop.frames + tracker.running_frames()
        self._sources, self._hide = sources, hide
        self._values: list[tuple[Callable[[], ShownValue], int]] = []
        """By their references, from 1. Each has the index of the first entry that it stands for."""

    def description(self) -> str:
        when = f" at {clock(self.stop.inspector.kernel.clock.now)}" if self.stop.inspector else ""
        if self.stop.inspector and len({each.kernel.events.peer for each in self._tracker.inspectors}) > 1:
            when += f", on peer {self.stop.inspector.kernel.events.peer}"
        return f"{'Failed' if self.stop.failure else 'Paused'}{when}"

    def stack_trace(self, start_frame: int = 0, levels: int = 0) -> Message:
        frames = list(enumerate(self._frames))[start_frame:][: levels or None]
        return {"stackFrames": [self._described(*each) for each in frames], "totalFrames": len(self._frames)}

    def scopes(self, frame_id: int) -> Message:
        frame, inspector = self._frame(frame_id), self.stop.inspector
        scopes: dict[str, Callable[[], ShownValue]] = {"Locals": lambda: of_variables(self._frame(frame_id).locals)}
        if frame.upvalues:
            scopes["Upvalues"] = lambda: of_variables(self._frame(frame_id).upvalues)
        if inspector and (event := inspector.event()):
            scopes["Event"] = lambda: of_variables({event.event: of_python(event.data)})
        if state := frame.subject.state():
            scopes["hp.state"] = lambda: frame.subject.state() or state
        scopes["Globals"] = lambda: frame.subject.globals(frame)
        for name, view in inspector.views.items() if inspector else ():
            scopes[name] = lambda view=view: _named(view())  # type: ignore[misc]
        return {
            "scopes": [
                {"name": name, "variablesReference": self._reference(value), "expensive": False}
                for name, value in scopes.items()
            ]
        }

    def variables(self, variables_reference: int, start: int = 0, count: int = 0, filter: str = "") -> Message:
        """An editor that does not ask for a page gets the first, and then an entry that holds the rest."""
        if not 0 < variables_reference <= len(self._values):
            raise HardpointError("that value is from an earlier stop.")
        read, skipped = self._values[variables_reference - 1]
        value, first = read(), skipped + max(0, start)
        if filter == ("named" if value.size - skipped > PAGE else "indexed") and not count:
            return {"variables": []}
        entries = value.page(first, min(max(0, count), LONGEST_PAGE) or PAGE)
        variables = [{"name": self._hide(each.name), **self._shown(each.value)} for each in entries]
        if not count and (left := value.size - first - len(entries)) > 0:
            rest = {"variablesReference": self._reference(read, first + len(entries))}
            variables.append({"name": "...", "value": f"{left:,} more"} | rest | _paging(left))
        return {"variables": variables}

    def evaluate(self, expression: str, frame_id: int | None = None) -> Message:
        frame = self._frame(frame_id or self.stop.blamed + 1)
        try:
            value = frame.subject.evaluate(frame, expression)
        finally:  # a function that it called may have set a variable
            self._frames = self.stop.frames + self._tracker.running_frames()
        shown = self._shown(value)
        return {"result": shown["value"] if value.closing else self._hide(value.text)} | shown

    def exception_info(self) -> Message:
        if self.stop.failure is None:
            raise HardpointError("this stop is no failure.")
        return {"exceptionId": "failure", "description": self._hide(self.stop.failure), "breakMode": "unhandled"}

    def _frame(self, id: int) -> StackFrame:
        if not 0 < id <= len(self._frames):
            raise HardpointError("there is no such frame at this stop.")
        return self._frames[id - 1]

    def _described(self, index: int, frame: StackFrame) -> Message:
        described: Message = {"id": index + 1, "name": frame.name, "line": frame.line, "column": int(bool(frame.line))}
        if script := frame.subject.scripts.get(frame.file):
            hint = {"presentationHint": "deemphasize"} if index < self.stop.blamed else {}
            described["source"] = self._sources.described(script) | hint
        return described

    def _shown(self, value: ShownValue) -> Message:
        reference = self._reference(lambda: value) if value.size else 0
        return {"value": self._hide(summary(value)), "variablesReference": reference} | _paging(value.size)

    def _reference(self, read: Callable[[], ShownValue], skipped: int = 0) -> int:
        self._values.append((read, skipped))
        return len(self._values)


def _paging(size: int) -> Message:
    return {"indexedVariables": size} if size > PAGE else {}


def _named(data: object) -> ShownValue:
    return (
        of_variables({str(key): of_python(each) for key, each in data.items()})
        if isinstance(data, dict)
        else of_python(data)
    )
