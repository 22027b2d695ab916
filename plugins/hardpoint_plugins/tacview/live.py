"""A real-time feed as the world's source."""

import math
import time
from urllib.parse import urlsplit

from hardpoint import MissionError, Place, PluginHandle
from hardpoint_plugins.tacview.acmi.blocks import Blocks
from hardpoint_plugins.tacview.acmi.reader import AcmiReader
from hardpoint_plugins.tacview.bad_lines import BadLines
from hardpoint_plugins.tacview.flight import Ground
from hardpoint_plugins.tacview.importer import TELLS, Importer
from hardpoint_plugins.tacview.notes import Notes
from hardpoint_plugins.tacview.receiver import Down, Receiver, StreamOpened
from hardpoint_plugins.tacview.settings import USUAL_PORT, TacviewSettings
from hardpoint_plugins.world import Source, Tell, facts

MOST_CHUNKS_PER_TICK = 8
SETTLING_SECONDS = 3
"""How long a new connection has, from its first object, to tell the present state. That may begin with old frames."""
_HEADER = "FileType=text/acmi/tacview\n"


def read_address(url: str) -> tuple[str, int]:
    try:
        parts = urlsplit(url)
        if parts.hostname and parts.username is None:
            return parts.hostname, parts.port or USUAL_PORT
    except ValueError:
        pass
    problem = f"a feed is written tacview://host:{USUAL_PORT}, and its password goes in tacview.password."
    raise MissionError(problem, Place("world.source"))


class Live(Source):
    tells = TELLS

    def __init__(self, hp: PluginHandle, url: str, settings: TacviewSettings, ground: Ground) -> None:
        self.state, self.problem = "down", "not connected yet"
        self.heard_at = time.monotonic()
        self._hp = hp
        self._url = url
        self._settings = settings
        self._notes = Notes(hp, url)
        self._bad_lines = BadLines(url, hp.warn)
        self._blocks, self._reader = Blocks(self._bad_lines), AcmiReader(self._bad_lines)
        self._shown: AcmiReader | None = None
        """The reader whose objects are in the world. A new connection's takes over once it has settled."""
        self._ground = ground
        self._importer = Importer(settings, self._notes, ground)
        self._settles_at = math.inf
        self._trouble: Down | None = None
        self.receiver = Receiver(*read_address(url), str(settings.password))

    def advance(self, tell: Tell) -> None:
        for _ in range(min(self.receiver.news.qsize(), MOST_CHUNKS_PER_TICK)):
            match news := self.receiver.news.get_nowait():
                case StreamOpened():
                    self._begin()
                case Down():
                    self._show(tell)
                    self._lose(news, tell)
                case _:
                    self.heard_at = time.monotonic()
                    for number, text in self._blocks.cut(news):
                        self._read(number, text, tell)
        self._show(tell)

    def close(self) -> None:
        self.receiver.close()
        self._bad_lines.sum_up()

    def _begin(self) -> None:
        self._hp.log(f"connected to {self._url}.")
        self._blocks, self._trouble = Blocks(self._bad_lines), None
        self.state, self.problem, self.heard_at = "running", "", time.monotonic()

    def _read(self, number: int, text: str, tell: Tell) -> None:
        """Each header begins a new account of the game, on a new connection or the same."""
        if (header := text.rfind(_HEADER)) == 0 or (
            header > 0 and text[header - 1] in "\n\ufeff" and text[header - 2] != "\\"
        ):
            number, text = number + text.count("\n", 0, header), text[header:]
            self._reader, self._settles_at = AcmiReader(self._bad_lines), math.inf
        if self._reader is self._shown:
            self._reader.on_turnover = lambda: self._show(tell)
        self._reader.take((number, text))
        self._reader.read_until(math.inf)
        if self._reader.objects:
            self._settles_at = min(self._settles_at, self._hp.now() + SETTLING_SECONDS)

    def _lose(self, trouble: Down, tell: Tell) -> None:
        self._settles_at = math.inf
        self._bad_lines.sum_up()
        tell(facts.Halted())
        if trouble != self._trouble:
            say = self._hp.report if trouble.wrong_password else self._hp.warn
            say(f"{self._url}: {trouble.problem}. Trying again until it works.")
        self._trouble, self.state, self.problem = trouble, "down", trouble.problem

    def _show(self, tell: Tell) -> None:
        reader, before, now = self._reader, self._shown, self._hp.now()
        if not reader.frames:
            return
        if reader is not before:
            other_mission = before and reader.reference_time != before.reference_time
            behind = before and reader.time < before.time
            caught_up = reader.objects and reader.frames > 1 and (other_mission or not behind)
            if before and not caught_up and now < self._settles_at:
                return
            self._shown = reader
            if other_mission or behind:
                tell(facts.RoundBegan())
                self._importer = Importer(self._settings, self._notes, self._ground)
            self._importer.keep_only(reader, tell)
        if reader.changed:
            self._importer.show(reader, tell, now - reader.time)
        self._importer.wait(reader.time, tell)
