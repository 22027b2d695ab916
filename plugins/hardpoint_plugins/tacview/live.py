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
                    for number, text in self._blocks.cut(news):
                        self._read(number, text)
        self._show(mirror)

    def close(self) -> None:
        self.receiver.close()
        self._bad_lines.sum_up()

    def _begin(self) -> None:
        self._hp.log(f"connected to {self._url}.")
        self._blocks, self._trouble = Blocks(self._bad_lines), None

    def _read(self, number: int, text: str) -> None:
        """Each header begins a new account of the game, on a new connection or the same."""
        if (header := text.rfind(_HEADER)) == 0 or (
            header > 0 and text[header - 1] in "\n\ufeff" and text[header - 2] != "\\"
        ):
            number, text = number + text.count("\n", 0, header), text[header:]
            self._reader, self._settles_at = Reader(self._bad_lines), math.inf
        self._reader.take((number, text))
        self._reader.read_until(math.inf)
        if self._reader.objects:
            self._settles_at = min(self._settles_at, self._hp.now() + SETTLING_SECONDS)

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
                mirror.new_round()
                self._cast = Cast(self._radars)
            self._cast.keep_only(reader, mirror)
        if reader.changed:
            self._cast.show(reader, mirror, now - reader.time)
