"""Which mods the admin has switched on or off, and which have crashed a host. Both outlast a restart."""

import contextlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from hardpoint.core.errors import MissionError, Place
from hardpoint.core.faults import failure
from hardpoint.core.lifeline import Crash, Lifeline
from hardpoint.core.records import ModFailed
from hardpoint.mission.text import read_text, shown
from hardpoint.system.patience import patiently

FILE = "switches.json"
SWITCHES = "host.switches"
"""Their name in a journal."""
STAYS_STOPPED = "It stays stopped until it is changed, or until `hardpoint ctl enable {}`."


class Switches(msgspec.Struct):
    enabled: dict[str, bool] = {}
    """Only those that differ from `mission.disabled`."""
    crashed: dict[str, Crash] = {}


def failure_of(crash: Crash, outcome: str = STAYS_STOPPED) -> ModFailed:
    error = MissionError(f"{crash.mod} {crash.what}.", Place(str(crash.file), crash.line))
    return failure(str(crash.mod), "crash", error, outcome.format(crash.mod))


class SwitchFile:
    """Apart from the saved state, so that it needs no lock on the data folder."""

    def __init__(self, folder: Path, warn: Callable[[str], None], lifeline: Lifeline) -> None:
        """`warn` may be called from any thread."""
        self._path = folder / FILE
        self._warn = warn
        self._lifeline = lifeline
        self._writer = ThreadPoolExecutor(1, "hardpoint-switches")

    def read(self) -> Switches:
        """Within a run, the supervisor has them too, since the disk may be full."""
        if carried := self._lifeline.carried.get(FILE):
            return msgspec.convert(carried, Switches)
        try:
            with contextlib.suppress(FileNotFoundError, NotADirectoryError):
                return msgspec.json.decode(read_text(self._path.read_bytes()), type=Switches)
        except (OSError, msgspec.DecodeError) as error:
            self._warn(f"{shown(self._path)} cannot be read ({error}), so mods that were switched off run. Delete it.")
        return Switches()

    def write(self, switches: Switches) -> None:
        self._lifeline.carry(FILE, msgspec.to_builtins(switches))
        self._writer.submit(self._write, msgspec.json.format(msgspec.json.encode(switches)))

    def close(self) -> None:
        self._writer.shutdown()

    def _write(self, content: bytes) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            (new := self._path.with_suffix(".new")).write_bytes(content)
            patiently(new.replace, self._path)
        except OSError as error:
            self._warn(f"{shown(self._path)} cannot be written ({error.strerror}), so a restart undoes the switch.")
