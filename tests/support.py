"""What most tests need: a mission in a temporary folder, a host on it, and the events that it sends."""

import contextlib
import json
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
import tomlkit

from hardpoint import Host
from hardpoint.state.freezing import freeze
from hardpoint.state.memory import Row
from hardpoint.state.nodes import unpack
from hardpoint.state.thawing import thaw

ROOT = Path(__file__).parent.parent
PREAMBLES = {".lua": 'local hp = require("hardpoint"); ', ".py": "from hardpoint import hookimpl\n"}
COMMAND = [sys.executable, "-m", "hardpoint"]


def unit(name, side="red", kind="vehicle", x=0, z=0, y=None, **more):
    return {"name": name, "side": side, "kind": kind, "position": {"x": x, "y": y, "z": z}, **more}


def point(x, y, z):
    return {"x": x, "y": y, "z": z}


def on_start(body):
    """A Python mod that does `body` when it starts. Its first line is line 4 of the file."""
    return "@hookimpl\ndef on_start(hp):\n" + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")


def row_of(state, version=0):
    return Row(version, freeze(state).data)


def state_in(row):
    return thaw(unpack(row.data))


def skip_without(thing, reason):
    """In CI, where everything is installed, a skip would hide a fault."""
    if not thing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return thing


def corpus(name):
    folder = os.environ.get("HARDPOINT_CORPUS")
    if not folder:
        pytest.skip("set HARDPOINT_CORPUS to the folder of real missions and terrain")
    return Path(folder) / name


def hardpoint(*args, **options):
    command = [*COMMAND, *map(str, args)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=120, start_new_session=True, **options
    )


def wait_for(condition, poke=lambda: None, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        poke()
        time.sleep(0.01)
    return result


def _without_nones(table):
    return {key: value for key, value in table.items() if value is not None}


class Rig:
    def __init__(self, folder):
        self.folder = folder
        self.mods = folder / "mods"
        self.host = None
        self.seen = []
        self.write("mission.toml", "")

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def write_settings(self, settings):
        """Write `{"id.key": value}` as the mission's file."""
        tables = {}
        for name, value in json.loads(json.dumps(settings), object_hook=_without_nones).items():
            id, key = name.split(".")
            tables.setdefault(id, {})[key] = value
        self.write("mission.toml", tomlkit.dumps(tables))

    def mod(self, name, source):
        """Write a mod's file. Lua's line numbers are as in `source`; Python's are one higher."""
        preamble = PREAMBLES.get(Path(name).suffix, "")
        return self.write(f"mods/{name}", preamble + textwrap.dedent(source).strip("\n") + "\n")

    def ridge(self, height=1000, name="N00E000.hgt"):
        """A tile at sea level, with a ridge one cell wide that runs east at x = 2,027 m."""
        heights = np.zeros((1201, 1201), dtype=">i2")
        heights[1200 - 22] = height
        return {"world.terrain": str(self.write(name, heights.tobytes()))}

    def open(self, units=(), settings=(), watch=False, **options):
        settings = {**dict(settings), **({"world.units": list(units)} if units else {})}
        self.host = Host.open(self.folder, settings=settings, watch=watch, listeners=[self.seen.append], **options)
        return self.host

    def save(self, name, source):
        self.mod(name, source)
        self.host.reload()

    def events(self, name):
        return [each.data for each in self.seen if each.event == name]

    def names(self):
        """Of every event but the lone host's election, which each run begins with."""
        return [each.event for each in self.seen if each.event != "commander_changed"]

    def logs(self, source=None):
        lines = [each for each in self.seen if each.event == "log" and each.data.level == "info"]
        return [each.data.text for each in lines if source in (None, each.source)]

    def warnings(self):
        return [log.text for log in self.events("log") if log.level == "warning"]

    def failures(self):
        return self.events("mod_failed")

    def failure(self):
        (failure,) = self.failures()
        return failure

    def status(self):
        return {mod.id: mod.status for mod in self.host.mods()}

    def until(self, condition):
        """Run frames, in real time, until a watched file has had its effect."""
        return wait_for(condition, lambda: self.host.step(0.05))

    def idle(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)


def _lives(process):
    """A zombie keeps its files and locks until its last thread has gone."""
    with contextlib.suppress(psutil.Error):
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    return False


class Process:
    """`hardpoint run` as a real process, with its events in a file.

    It has a session of its own, since tests suspend it. The system can hang up on the whole process group of a
    suspended process, and ours includes pytest and whatever started it.
    """

    def __init__(self, folder, *args, name="run", verb="run", program=COMMAND, **options):
        self._events, self._output = folder / f"{name}.jsonl", folder / f"{name}.txt"
        self._events.unlink(missing_ok=True)
        self._family = []
        with self._output.open("w") as output:
            command = [*program, verb, *map(str, args), "--events", str(self._events)]
            command += [] if any("console" in part for part in command[4:] if "=" in part) else ["--no-console"]
            self.popen = subprocess.Popen(
                command, stdout=output, stderr=subprocess.STDOUT, start_new_session=True, **options
            )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.note_family()
        self.popen.kill()
        self.wait_until_gone()
        if exception[0]:
            print(self.output()[-5000:])  # pytest shows it with the failure

    def host(self):
        """The supervisor's child. It has none for a moment after a crash."""
        return wait_for(lambda: [each for each in psutil.Process(self.popen.pid).children() if _lives(each)])[-1]

    def kill_host(self):
        with contextlib.suppress(psutil.NoSuchProcess):
            self.note_family()
            self.host().kill()

    def note_family(self):
        with contextlib.suppress(psutil.Error):
            self._family += psutil.Process(self.popen.pid).children(recursive=True) if self.popen.poll() is None else []

    def wait_until_gone(self):
        self.note_family()
        self.popen.wait(60)
        wait_for(lambda: not any(map(_lives, self._family)))

    def output(self):
        return self._output.read_text(encoding="utf-8")

    def events(self, name=None):
        lines = self._events.read_text().split("\n")[:-1] if self._events.exists() else []
        return [event for event in map(json.loads, lines) if name in (None, event["event"])]

    def wait_for(self, name, /, count=1, seconds=30, **fields):
        def matches():
            found = [each for each in self.events(name) if fields.items() <= each["data"].items()]
            assert len(found) >= count or self.popen.poll() is None, self.output()
            return found[count - 1 :]

        return wait_for(matches, seconds=seconds)[0]
