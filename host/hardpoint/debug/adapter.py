"""Stands between the editor and the debuggee, which it replaces to go back in time, and ends when the editor goes."""

import contextlib
import os
import queue
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from typing import IO, Any

import psutil

from hardpoint.debug.wire import Message, MessageWriter, messages
from hardpoint.system.processes import end_children_with_this_process

CAPABILITIES = {
    "supportsConfigurationDoneRequest": True,
    "supportsConditionalBreakpoints": True,
    "supportsLogPoints": True,
    "supportsEvaluateForHovers": True,
    "supportsExceptionInfoRequest": True,
    "supportsLoadedSourcesRequest": True,
    "supportsStepBack": True,
    "exceptionBreakpointFilters": [{"filter": "failure", "label": "A mod fails", "default": True}],
}
SET_UP = ("launch", "setBreakpoints", "setExceptionBreakpoints", "configurationDone")
"""A new debuggee is given the latest of these again."""
STUCK_SECONDS = 5
"""An expression that the debuggee cannot cut off, such as one long call into C, is ended with its process."""
Inbox = queue.SimpleQueue[tuple[object, Message | None]]


class Debuggee:
    def __init__(self, inbox: Inbox) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="hardpoint-debug-", ignore_cleanup_errors=True)
        environment = os.environ | {"PYTHONHASHSEED": "0", "TMPDIR": self._scratch.name, "PYTHONIOENCODING": "utf-8"}
        command, pipe = [sys.executable, "-B", "-P", "-m", "hardpoint.cli.debuggee"], subprocess.PIPE
        self._process = process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, start_new_session=True
        )
        assert process.stdin
        assert process.stdout
        self.sender = MessageWriter(process.stdin)
        self._printer = threading.Thread(target=self._pass_on_errors, args=(inbox,), daemon=True)
        self._printer.start()
        _read_in_thread(self._messages(process.stdout), self, inbox)

    def end(self) -> int:
        """With whatever its mods have started. Gives its exit status."""
        with contextlib.suppress(psutil.Error):
            for child in psutil.Process(self._process.pid).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    child.kill()
        if sys.platform != "win32":  # and those whose parent has gone
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        status = self._process.wait()
        self._scratch.cleanup()
        return status

    def _messages(self, stream: IO[bytes]) -> Iterator[Message]:
        yield from messages(stream)
        self._printer.join(1)  # its last words come before its end

    def _pass_on_errors(self, inbox: Inbox) -> None:
        for line in self._process.stderr or ():
            body = {"category": "stderr", "output": line.decode(errors="replace")}
            inbox.put((self, {"type": "event", "event": "output", "body": body}))


class Adapter:
    def __init__(self, editor: MessageWriter, inbox: Inbox) -> None:
        self._editor, self._inbox = editor, inbox
        self._debuggee: Debuggee | None = None
        self._set_up: dict[object, Message] = {}
        self._unanswered: dict[Any, Message] = {}
        self._here: Message | None = None
        """The way to where the debuggee last stopped."""

    def serve(self) -> None:
        try:
            while self._handle_next():
                pass
        finally:
            self._end_debuggee()

    def _handle_next(self) -> bool:
        evaluating = next((each for each in self._unanswered.values() if each["command"] == "evaluate"), None)
        try:
            origin, message = self._inbox.get(timeout=STUCK_SECONDS)
        except queue.Empty:
            if evaluating and self._here:
                del self._unanswered[evaluating["seq"]]
                self._editor.refuse(evaluating, "the expression was cut off, and the run is played up to here again.")
                self._replay(self._here)
            return True
        if origin is self._editor:
            return message is not None and self._from_editor(message)
        if origin is self._debuggee:
            self._from_debuggee(message)
        return True

    def _from_editor(self, request: Message) -> bool:
        match command := request.get("command"):
            case _ if request.get("type") != "request":
                pass
            case "initialize":
                self._debuggee = self._debuggee or Debuggee(self._inbox)
                self._editor.answer(request, CAPABILITIES)
                self._editor.event("initialized")
            case "disconnect":
                self._end_debuggee()
                self._editor.answer(request)
                return False
            case "threads":
                self._editor.answer(request, {"threads": [{"id": 1, "name": "Mods"}]})
            case "attach":
                self._editor.refuse(request, "the debugger never attaches to a running host. Launch its journal.")
            case _ if self._debuggee is None:
                self._editor.refuse(request, "nothing is being debugged.")
            case _:
                if command in SET_UP:
                    self._set_up[command, _source_of(request)] = request
                self._unanswered[request.get("seq")] = request
                self._debuggee.sender.send(request)
        return True

    def _from_debuggee(self, message: Message | None) -> None:
        match message:
            case None:
                self._finish(self._end_debuggee(), "The run has crashed.")
            case {"event": "exited", "body": {"exitCode": status}}:
                self._end_debuggee()
                self._finish(status)
            case {"event": "here", "body": goal}:
                self._here = goal
            case {"event": "goBack", "body": goal}:
                self._replay(goal)
            case {"type": "response"} if self._unanswered.pop(message["request_seq"], None) is None:
                pass  # an earlier debuggee has answered it
            case _:
                self._editor.send(message)

    def _replay(self, goal: Message) -> None:
        self._end_debuggee()
        self._debuggee, self._here = Debuggee(self._inbox), None
        again = {each.get("seq"): each for each in self._set_up.values()} | self._unanswered
        start = [each for each in again.values() if each["command"] == "configurationDone"]
        for request in [
            {"type": "request", "seq": -1, "command": "goTo", "arguments": goal},
            *(each for each in again.values() if each not in start),
            *start,
        ]:
            self._debuggee.sender.send(request)

    def _finish(self, status: int, problem: str | None = None) -> None:
        while self._unanswered:
            self._editor.refuse(self._unanswered.popitem()[1], "the run has ended.")
        if problem:
            self._editor.event("output", category="stderr", output=f"{problem}\n")
        self._editor.event("exited", exitCode=status)
        self._editor.event("terminated")

    def _end_debuggee(self) -> int:
        debuggee, self._debuggee = self._debuggee, None
        return debuggee.end() if debuggee else 0


def serve(reading: IO[bytes], writing: IO[bytes]) -> None:
    """Until the editor goes."""
    end_children_with_this_process()
    for name in ("SIGTERM", "SIGHUP"):
        signal.signal(getattr(signal, name, signal.SIGTERM), lambda *_: sys.exit())
    editor, inbox = MessageWriter(writing), Inbox()
    _read_in_thread(messages(reading), editor, inbox)
    Adapter(editor, inbox).serve()


def serve_on_port(port: int, tell: Callable[[str], object]) -> None:
    """One editor. A connection that sends nothing is only looking whether the port is open."""
    with socket.create_server(("127.0.0.1", port)) as listener:
        tell(f"Waiting for an editor on 127.0.0.1:{listener.getsockname()[1]}.")
        while not (connection := listener.accept()[0]).recv(1, socket.MSG_PEEK):
            connection.close()
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    serve(connection.makefile("rb"), connection.makefile("wb"))


def _source_of(request: Message) -> object:
    match request:
        case {"arguments": {"source": dict(source)}}:
            return str(source.get("sourceReference") or source.get("path"))
    return None


def _read_in_thread(incoming: Iterator[Message], origin: object, inbox: Inbox) -> None:
    """None stands for the end."""

    def read() -> None:
        try:
            for message in incoming:
                inbox.put((origin, message))
        except ValueError as error:
            print(f"error: this is not the Debug Adapter Protocol: {error}.", file=sys.stderr)
        finally:
            inbox.put((origin, None))

    threading.Thread(target=read, daemon=True).start()
