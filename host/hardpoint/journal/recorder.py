"""Gathers each step's input and events, and hands them to the writer."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from hardpoint.core.door import QueuedEvent
from hardpoint.core.errors import HardpointError
from hardpoint.core.event_text import event_line
from hardpoint.core.events import Emitted
from hardpoint.core.kernel import Kernel
from hardpoint.journal.files import EditsOut, KeptFiles, portable
from hardpoint.journal.records import START, Codecs, Header, hash_of_text
from hardpoint.journal.writer import Writer
from hardpoint.mission.layers import Override
from hardpoint.mission.mission import Mission
from hardpoint.mission.secret_settings import SecretSettings
from hardpoint.watch.records import Edits

MOST_IDLE_FRAMES = 20
"""Then a step is written anyway, so that a journal which is cut short knows how long it ran."""
_Noted = tuple[str, str, int, Any, list[Any]]


class Recorder:
    """It listens from the very start, since only a plugin can say whether the run is to be kept."""

    def __init__(self, kernel: Kernel, mission: Mission, secrets: SecretSettings) -> None:
        self._secrets = secrets
        self._kernel = kernel
        self._mission = mission
        self._writer: Writer | None = None
        self._next_writer: Future[Writer] | None = None
        self._held: list[Callable[[], object]] = []
        """Steps that wait for the next writer."""
        self._start: list[_Noted] = []
        self._dt, self._frame_dt, self._idle = START, 0.0, 0
        self._noted: list[_Noted] = []
        self._events: list[Emitted] = []
        self._listening = kernel.events.listen(lambda emitted: self._events.append(emitted))
        kernel.door.recording = self

    def keep(self, open_writer: Callable[[dict[str, Any]], Writer]) -> None:
        self._open_writer, self._codecs = open_writer, self._new_codecs()
        self._take(open_writer(msgspec.to_builtins(self._header(follows=False))))

    @property
    def is_full(self) -> bool:
        return bool(self._writer and self._writer.is_full and not self._next_writer)

    def begin_another(self, mission: Mission, answers: Mapping[str, tuple[Any, Any]], checkpoint: bytes) -> None:
        """Between frames. Its start is this one's, with newer `answers`, each a kind and a value by its name."""
        self._end_step()
        self._mission, self._codecs, full = mission, self._new_codecs(), self._writer
        header = msgspec.to_builtins(self._header(follows=True))

        def change_over() -> Writer:
            assert full
            full.close()
            return self._open_writer(header)

        thread = ThreadPoolExecutor(1, "hardpoint-journal")
        self._next_writer = thread.submit(change_over)
        thread.shutdown(wait=False)
        self._noted = [
            (way, name, 0, *((kind, items) if name not in answers else (answers[name][0], [answers[name][1]])))
            for way, name, _, kind, items in self._start
            if way == "found" and not name.startswith("host.state")
        ]
        self._noted.append(("sent", "host.checkpoint", 0, bytes, [checkpoint]))
        self._dt, self._frame_dt = START, 0.0

    def is_kept(self) -> bool:
        """Asked once the host has started. If not, it listens no more."""
        if self._writer is None:
            self.close()
        return self._writer is not None

    def write(self, name: str, kind: Any, items: list[Any], sent: bool = False) -> None:
        self._noted.append(("sent" if sent else "found", name, len(self._events), kind, items))

    def write_events(self, name: str, events: list[QueuedEvent]) -> None:
        self._noted.append(("said", name, len(self._events), None, [each[:3] for each in events]))

    def begin_step(self, dt: float) -> None:
        """It also ends the last one."""
        is_idle = not (self._noted or self._events) and self._dt == self._frame_dt
        if is_idle and self._idle < MOST_IDLE_FRAMES:
            self._idle += 1
        elif self._writer:
            self._end_step()
        self._dt = dt

    def close(self) -> None:
        self._listening.cancel()
        self._kernel.door.recording = None
        if self._writer:
            self._end_step(wait=True)
            self._writer.close()
            self._writer = None

    def _take(self, writer: Writer) -> None:
        self._writer = writer
        self._kernel.lifeline.tell(journal=str(writer.path))

    def _new_codecs(self) -> Codecs:
        return Codecs({Edits: EditsOut(self._secrets), Path: KeptFiles()})

    def _end_step(self, wait: bool = False) -> None:
        assert self._writer
        self._held.append(partial(self._packed, self._codecs, self._idle, self._dt, self._noted, self._events))
        self._start = self._start or self._noted
        self._noted, self._events, self._idle = [], [], 0
        self._frame_dt = self._frame_dt if self._dt < 0 else self._dt
        if self._next_writer and (wait or self._next_writer.done()):
            opening, self._next_writer = self._next_writer, None
            try:
                self._take(opening.result())
            except (OSError, HardpointError) as error:
                self._writer.stop(f"the next journal cannot be begun ({error})")
        while self._held and not self._next_writer:
            self._writer.add(self._held.pop(0))

    def _packed(self, codecs: Codecs, idle: int, dt: float, noted: list[_Noted], events: list[Emitted]) -> object:
        hide, entries = self._secrets.in_journal.hide, []
        for way, name, before, kind, items in noted:
            data = msgspec.to_builtins(items) if way == "said" else codecs.of(name, kind).pack(items)
            entries.append((way, name, before, hide(data)))
        return idle, dt, entries, [event_line(hide(each)).encode() for each in events]

    def _header(self, follows: bool) -> Header:
        mission, hide = self._mission, self._secrets.in_journal.hide
        files = [(portable(file), self._masked(mission.text_of(file))) for file in mission.files]
        return Header(
            self._kernel.seed, mission.name, time.time(), files, hide(list(map(self._override, mission.overrides))),
            mission.source.name if mission.source else None, list(self._kernel.events.declared), hash_of_text(),
            follows,
        )  # fmt: skip

    def _masked(self, text: str | None) -> str | None:
        return text and self._secrets.in_journal.hide(self._secrets.masked_file(text).encode()).decode()

    def _override(self, override: Override) -> str | tuple[str, Any]:
        if override.typed is not None:
            return self._secrets.masked_assignment(override.path, override.typed)
        value = msgspec.to_builtins(override.data, enc_hook=str)
        for key in override.path:
            value = value[key]
        return ".".join(override.path), self._secrets.masked(override.path, value)
