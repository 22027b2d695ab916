"""The debuggee's end of the line. Every request is answered on the thread that runs the mods, between their lines."""

import inspect
import io
import os
import queue
import re
import threading
import time
import typing
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import msgspec

from hardpoint.core.errors import HardpointError
from hardpoint.core.secrets import Secrets
from hardpoint.debug.breakpoints import Breakpoint, Breakpoints, EditorFile
from hardpoint.debug.paused_run import PausedRun
from hardpoint.debug.records import Goal, Stop
from hardpoint.debug.sources import Sources, reference_of
from hardpoint.debug.stops import STEP_IN, Stops
from hardpoint.debug.wire import Message, MessageWriter, messages
from hardpoint.inspection.subjects import Script

WHILE_RUNNING = (
    "launch", "goTo", "configurationDone", "setBreakpoints", "setExceptionBreakpoints", "pause", "source",
    "loadedSources",
)  # fmt: skip
MOVES = ("continue", "next", "stepIn", "stepOut", "stepBack", "reverseContinue")
QUESTIONS = ("stackTrace", "scopes", "variables", "evaluate", "exceptionInfo")


class Launch(msgspec.Struct):
    program: str
    start: str | float | None = msgspec.field(default=None, name="from")
    mods: list[str] | str = []
    trust: bool = False
    no_debug: bool = msgspec.field(default=False, name="noDebug")


class DebugSession:
    def __init__(self, reading: IO[bytes], writing: IO[bytes]) -> None:
        self.has_requests = False
        self.sources = Sources()
        self.breakpoints = Breakpoints(self.sources)
        self.stops = Stops(self, self.breakpoints)
        self.output = _Output(self._print)
        self._sender, self._requests = MessageWriter(writing), queue.SimpleQueue[Message]()
        self._launch: Launch | None = None
        self._unanswered_launch: Message | None = None
        self._is_configured = False
        self._paused: PausedRun | None = None
        self._has_run: set[int] = set()
        self._secrets: list[Secrets] = []
        threading.Thread(target=self._read, args=(reading,), daemon=True).start()

    def wait_for_launch(self) -> Launch:
        while self._launch is None:
            self._answer(self._requests.get())
        return self._launch

    def wait_for_editor(self) -> None:
        """Before any mod runs. By now the program has proved fit to launch."""
        if self._unanswered_launch:
            self._sender.answer(self._unanswered_launch)
            self._unanswered_launch = None
        while not self._is_configured:
            self._answer(self._requests.get())

    def all_have_started(self) -> None:
        self.breakpoints.mods_have_started = True
        self.loaded([])
        self.wait_for_editor()

    def end(self, status: int, problem: str | None = None) -> None:
        """It does not return."""
        if self.stops.goal:
            self.stops.goal = None
            self.say("The run went differently this time, and has ended before that moment.")
        self.output.flush()
        if problem and self._unanswered_launch:
            self._sender.refuse(self._unanswered_launch, self._hide(problem))
        elif problem:
            self._print(f"error: {problem}\n")
        self._sender.event("exited", exitCode=status)
        threading.Event().wait()

    def answer_requests(self) -> None:
        self.has_requests = False
        while not self._requests.empty():
            self._answer(self._requests.get())

    def stop(self, stop: Stop) -> None:
        """Returns when the run is to go on."""
        self.output.flush()
        self.sources.look_again()
        self._paused = paused = PausedRun(stop, self.stops.tracker, self.sources, self._hide)
        self._sender.event("here", **self._as_message(Goal(stop.position, stop.reason)))
        details = {"text": self._hide(stop.failure)} if stop.failure else {"hitBreakpointIds": stop.hit or []}
        self._sender.event(
            "stopped",
            reason=stop.reason,
            description=paused.description(),
            threadId=1,
            allThreadsStopped=True,
            **details,
        )
        while self._paused:
            self._answer(self._requests.get())

    def go_back(self, goal: Goal) -> None:
        """It does not return, since the adapter ends this process."""
        self._sender.event("goBack", **self._as_message(goal))
        threading.Event().wait()

    def loaded(self, scripts: list[Script]) -> None:
        goal = self.stops.goal
        for script in scripts:
            self.sources.latest[script.file] = script
            if goal and (reference := reference_of(script)) not in goal.scripts and Path(script.file).is_file():
                goal.scripts.append(reference)
                self.say(f"{script.file} has changed since the launch, so this may not be the same moment.")
            self._has_run.add(reference_of(script))
        for status in self.breakpoints.changed_statuses():
            if not goal or status["verified"]:
                self._sender.event("breakpoint", reason="changed", breakpoint=status)

    def say(self, text: str) -> None:
        self._sender.event("output", category="console", output=self._hide(text) + "\n")

    def _read(self, reading: IO[bytes]) -> None:
        for request in messages(reading):
            self._requests.put(request)
            self.has_requests = True
        os._exit(1)  # the adapter has gone

    def _print(self, text: str) -> None:
        if not self.stops.goal:  # on the way back, the editor has seen it all
            self._sender.event("output", category="stdout", output=self._hide(text))

    def _hide(self, text: str) -> str:
        for inspector in self.stops.tracker.inspectors:
            if inspector.kernel.secrets not in self._secrets:  # a test may print one after its host has closed
                self._secrets.append(inspector.kernel.secrets)
        for secrets in self._secrets:
            text = secrets.hide(text)
        return text

    def _as_message(self, goal: Goal) -> Message:
        return dict(msgspec.to_builtins(msgspec.structs.replace(goal, scripts=list(self._has_run))))

    def _answer(self, request: Message) -> None:
        command, arguments = request.get("command"), request.get("arguments") or {}
        try:
            if command == "launch":
                if self._launch:
                    raise HardpointError("this session has been launched already.")
                self._launch, self._unanswered_launch = msgspec.convert(arguments, Launch), request
            elif command == "goTo":
                self.stops.goal = msgspec.convert(arguments, Goal)
            elif command in WHILE_RUNNING:
                self._sender.answer(request, _call(getattr(self, f"_{_snake(command)}"), arguments))
            elif command not in (*MOVES, *QUESTIONS):
                raise HardpointError(f"Hardpoint's debugger has no '{command}'.")
            elif self._paused is None:
                raise HardpointError("the run is not paused.")
            elif command in QUESTIONS:
                self._sender.answer(request, _call(getattr(self._paused, _snake(command)), arguments))
            else:
                self._move(request, self._paused.stop)
        except HardpointError as error:
            self._sender.refuse(request, self._hide(str(error)))
        except msgspec.ValidationError as error:
            self._sender.refuse(request, f"the arguments of {command} cannot be used: {error}.")
        except Exception as error:  # it must not reach the mod that stands still
            self._sender.refuse(request, self._hide(f"{type(error).__name__}: {error}"))

    def _move(self, request: Message, stop: Stop) -> None:
        command, handler = request["command"], stop.handler
        if command == "stepBack" and not handler:
            raise HardpointError("no handler is running, so there is no start to go back to.")
        self._sender.answer(request, {"allThreadsContinued": True})
        self._paused = None
        if command == "reverseContinue":
            self.go_back(Goal(stop.position, stop.reason, "breakpoint"))
        elif command == "stepBack" and handler:
            self.go_back(
                Goal(stop.position, "step", "handler", handler.subject.id) if stop.is_at_start else Goal(handler.start)
            )
        elif command == "stepIn" or (command != "continue" and (stop.failure or not handler)):
            self.stops.step = STEP_IN
        elif command != "continue":
            self.stops.step_over(out=command == "stepOut")

    def _configuration_done(self) -> None:
        self._is_configured = True

    def _set_breakpoints(self, source: EditorFile, breakpoints: tuple[Breakpoint, ...] = ()) -> Message:
        return {"breakpoints": self.breakpoints.set(source, list(breakpoints))}

    def _set_exception_breakpoints(self, filters: list[str]) -> None:
        self.stops.on_failures = "failure" in filters

    def _pause(self) -> None:
        if self._paused is None:
            self.stops.pause_asked_at = time.monotonic()

    def _source(self, source_reference: int) -> Message:
        if script := self.sources.with_reference(source_reference):
            return {"content": self._hide(script.text)}
        raise HardpointError("the run has not loaded that version of the file.")

    def _loaded_sources(self) -> Message:
        return {"sources": [self.sources.described(each) for each in self.sources.latest.values()]}


class _Output(io.TextIOBase):
    """It passes on whole lines, so that no secret is split in two."""

    encoding = "utf-8"

    def __init__(self, pass_on: Callable[[str], None]) -> None:
        self._pass_on, self._rest = pass_on, ""

    def write(self, text: str) -> int:
        lines, end, self._rest = (self._rest + text).rpartition("\n")
        if end:
            self._pass_on(lines + end)
        return len(text)

    def flush(self) -> None:
        rest, self._rest = self._rest, ""
        if rest:
            self._pass_on(rest)


def _snake(name: str) -> str:
    return re.sub("[A-Z]", lambda found: "_" + found[0].lower(), name)


def _call(method: Callable[..., Any], arguments: Message) -> Any:
    """With those of the arguments that it takes, checked against its annotations."""
    given, kinds = {_snake(name): each for name, each in arguments.items()}, typing.get_type_hints(method)
    names = [name for name in inspect.signature(method).parameters if given.get(name) is not None]
    return method(**{name: msgspec.convert(given[name], kinds[name]) for name in names})
