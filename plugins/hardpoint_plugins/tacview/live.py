"""A real-time feed as the world's feed."""

import math
from urllib.parse import urlsplit

from hardpoint import MissionError, Place, PluginHandle
from hardpoint_plugins.tacview.acmi.blocks import Blocks
from hardpoint_plugins.tacview.acmi.reader import Reader
from hardpoint_plugins.tacview.bad_lines import BadLines
from hardpoint_plugins.tacview.cast import Cast
from hardpoint_plugins.tacview.receiver import Connected, Down, Receiver
from hardpoint_plugins.tacview.settings import USUAL_PORT, TacviewSettings
from hardpoint_plugins.world import Mirror, Scenario

MOST_CHUNKS_PER_TICK = 8
SETTLING_SECONDS = 2
"""How long a new connection has to tell the present state, unless a second frame shows that it has."""


def read_address(url: str) -> tuple[str, int]:
    try:
        parts = urlsplit(url)
        if parts.hostname and parts.username is None:
            return parts.hostname, parts.port or USUAL_PORT
    except ValueError:
        pass
    problem = f"a feed is written tacview://host:{USUAL_PORT}, and its password goes in tacview.password."
    raise MissionError(problem, Place("world.source"))


class Live:
    scenario = Scenario()

    def __init__(self, hp: PluginHandle, url: str, settings: TacviewSettings) -> None:
        self._hp = hp
        self._url = url
        self._radars = settings.radars
        self._bad_lines = BadLines(url, hp.warn)
        self._blocks, self._reader = Blocks(self._bad_lines), Reader(self._bad_lines)
        self._shown: Reader | None = None
        """The reader whose objects are in the world. A new connection's takes over once it has settled."""
        self._cast = Cast(self._radars)
        self._settles_at = math.inf
        self._trouble: Down | None = None
        self.receiver = Receiver(*read_address(url), str(settings.password))

    def advance(self, mirror: Mirror) -> None:
        for _ in range(min(self.receiver.news.qsize(), MOST_CHUNKS_PER_TICK)):
            match news := self.receiver.news.get_nowait():
                case Connected():
                    self._begin()
                case Down():
                    self._show(mirror)
                    self._lose(news, mirror)
                case _:
                    for block in self._blocks.cut(news):
                        self._reader.take(block)
                        self._reader.read_until(math.inf)
        self._show(mirror)

    def close(self) -> None:
        self.receiver.close()
        self._bad_lines.sum_up()

    def _begin(self) -> None:
        self._hp.log(f"connected to {self._url}.")
        self._blocks, self._reader = Blocks(self._bad_lines), Reader(self._bad_lines)
        self._settles_at, self._trouble = self._hp.now() + SETTLING_SECONDS, None

    def _lose(self, trouble: Down, mirror: Mirror) -> None:
        self._settles_at = math.inf
        self._bad_lines.sum_up()
        mirror.halt()
        if trouble != self._trouble:
            tell = self._hp.report if trouble.wrong_password else self._hp.warn
            tell(f"{self._url}: {trouble.problem}. Trying again until it works.")
        self._trouble = trouble

    def _show(self, mirror: Mirror) -> None:
        reader, before, now = self._reader, self._shown, self._hp.now()
        if reader is not before:
            if not (reader.frames > 1 or (reader.frames and now >= self._settles_at)):
                return
            self._shown = reader
            if before and (reader.reference_time != before.reference_time or reader.time < before.time):
                mirror.new_round()
                self._cast = Cast(self._radars)
            self._cast.keep_only(reader, mirror)
        if reader.changed:
            self._cast.show(reader, mirror, now - reader.time)
