"""The worker's copy of the log. Each kind of entry has room of its own, so no flood hides another kind."""

from collections import defaultdict, deque
from collections.abc import Iterable
from operator import itemgetter
from typing import Any

import msgspec

from hardpoint_plugins.console.protocol import LogEntry
from hardpoint_plugins.console.worker.client import PageClient, message

MOST_OF_EACH_KIND = 1000


class LogBook:
    def __init__(self) -> None:
        self._kept: dict[str, deque[dict[str, Any]]] = defaultdict(lambda: deque(maxlen=MOST_OF_EACH_KIND))
        self._last = self._earlier = 0

    def go_on(self) -> None:
        """A new host counts its entries from 1 again."""
        self._earlier = self._last

    def add(self, entries: Iterable[LogEntry]) -> None:
        for entry in entries:
            self._last = self._earlier + entry.seq
            self._kept["routine" if entry.text is None else entry.level].append(_fields(entry) | {"seq": self._last})

    def after(self, seq: int, routine: bool) -> list[dict[str, Any]]:
        kinds = [entries for kind, entries in self._kept.items() if routine or kind != "routine"]
        return sorted((entry for entries in kinds for entry in entries if entry["seq"] > seq), key=itemgetter("seq"))

    def tell(self, admin: PageClient) -> None:
        """Send what this admin has not had yet."""
        if admin.log_from < self._last:
            admin.queue(message("events", events=self.after(admin.log_from, routine=True)))
            admin.log_from = self._last


def _fields(entry: LogEntry) -> dict[str, Any]:
    fields = msgspec.structs.asdict(entry)
    data, routine = fields.pop("data"), entry.text is None
    text = entry.text if not routine else (data if isinstance(data, str) else msgspec.json.encode(data).decode())[:300]
    return fields | {"text": text, "routine": routine}
