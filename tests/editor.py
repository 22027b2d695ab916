"""An editor at `hardpoint debug`: what its user does, and sees."""

import contextlib
import functools
import json
import queue
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import psutil

from hardpoint.debug import wire
from support import COMMAND, _lives, skip_without, wait_for


class Refused(Exception):
    pass


@functools.cache
def _has_client():
    probe = ["node", "-e", "require('@vscode/debugadapter-testsupport')"]
    return shutil.which("node") and subprocess.run(probe, capture_output=True).returncode == 0


class Editor:
    """It needs nothing but Python, so it serves on Windows too."""

    def __init__(self, cwd):
        self.events, self._unread, self._inbox = [], 0, queue.SimpleQueue()
        self.process = subprocess.Popen(
            self._command(), stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=cwd, start_new_session=True
        )
        self._sender, self._sent = wire.MessageWriter(self.process.stdin), 0
        threading.Thread(target=lambda: list(map(self._inbox.put, self._messages())), daemon=True).start()

    def _command(self):
        return [*COMMAND, "debug"]

    def _messages(self):
        return wire.messages(self.process.stdout)

    def ask(self, command, **arguments):
        self._sent += 1
        self._sender.send({"type": "request", "seq": self._sent, "command": command, "arguments": arguments})
        return self._response()

    def _next(self):
        try:
            return self._inbox.get(timeout=60)
        except queue.Empty:
            raise AssertionError(f"nothing came after {self.events[-5:]}") from None

    def _response(self):
        while (message := self._next())["type"] == "event":
            self.events.append(message)
        if not message["success"]:
            raise Refused(message["message"])
        return message.get("body")

    def close(self):
        """As an editor that is killed. Nothing may be left."""
        family = self.family()
        self.process.stdin.close()
        try:
            wait_for(lambda: not any(map(_lives, family)))
        finally:
            for each in family:
                with contextlib.suppress(psutil.Error):
                    each.kill()
            self.process.wait()

    def family(self):
        if self.process.poll() is not None:
            return []
        return [own := psutil.Process(self.process.pid), *own.children(recursive=True)]

    def launch(self, program, breakpoints=(), failures=True, **arguments):
        """`breakpoints` are by file. Gives how each stands."""
        self.ask("initialize", adapterID="hardpoint")
        self.event("initialized")
        self.ask("launch", program=str(program), **arguments)
        standing = [each for file, lines in dict(breakpoints).items() for each in self.mark(file, *lines)]
        if not failures:
            self.ask("setExceptionBreakpoints", filters=[])
        self.ask("configurationDone")
        return standing

    def mark(self, file, *lines):
        breakpoints = [each if isinstance(each, dict) else {"line": each} for each in lines]
        source = file if isinstance(file, dict) else {"path": str(file)}
        return self.ask("setBreakpoints", source=source, breakpoints=breakpoints)["breakpoints"]

    def event(self, *names):
        """The next of these."""
        while True:
            if self._unread == len(self.events):
                self.events.append(self._next())
            self._unread += 1
            if (event := self.events[self._unread - 1])["event"] in names:
                return event

    def stopped(self):
        """Where, as `file:line`."""
        event = self.event("stopped", "terminated")
        assert event["event"] == "stopped", self.output()
        self.stop = event["body"]
        self.frames = self.ask("stackTrace", threadId=1)["stackFrames"]
        return self.stack()[0]

    def stack(self):
        return [
            f"{each['source']['name']}:{each['line']}" if "source" in each else each["name"] for each in self.frames
        ]

    def go(self, command="continue"):
        self.ask(command, threadId=1)
        return self.stopped()

    def finish(self, go_on=True):
        """Gives the exit status."""
        if go_on:
            self.ask("continue", threadId=1)
        event = self.event("stopped", "exited")
        assert event["event"] == "exited", event
        self.event("terminated")
        return event["body"]["exitCode"]

    def output(self):
        return "".join(each["body"]["output"] for each in self.events if each["event"] == "output")

    def entries(self, holder, **page):
        found = self.ask("variables", variablesReference=holder["variablesReference"], **page)["variables"]
        return {each["name"]: each for each in found}

    def scope(self, name="Locals", frame=0):
        scopes = self.ask("scopes", frameId=self.frames[frame]["id"])["scopes"]
        holder = next(each for each in scopes if each["name"] == name)
        return {name: each["value"] for name, each in self.entries(holder).items()}

    def evaluated(self, expression, frame=0):
        return self.ask("evaluate", expression=expression, frameId=self.frames[frame]["id"], context="repl")

    def value(self, expression, frame=0):
        return self.evaluated(expression, frame)["result"]


class MicrosoftsClient(Editor):
    """Every message goes through `@vscode/debugadapter-testsupport`."""

    def __init__(self, cwd):
        skip_without(_has_client(), "install @vscode/debugadapter-testsupport with npm, and set NODE_PATH")
        super().__init__(cwd)
        self.call("start")

    def _command(self):
        return ["node", Path(__file__).with_name("debug_client.js"), Path(sys.executable).with_name("hardpoint")]

    def _messages(self):
        return map(json.loads, self.process.stdout)

    def call(self, method, *arguments):
        self.process.stdin.write(json.dumps([method, *arguments]).encode() + b"\n")
        self.process.stdin.flush()
        return self._response()

    def ask(self, command, **arguments):
        return self.call("send", command, arguments)
