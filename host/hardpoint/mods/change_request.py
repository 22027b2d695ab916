"""What a command asks of a running host, and what it is told."""

from pathlib import Path

import msgspec

from hardpoint.core.records import Record
from hardpoint.mods.lock import Permitted
from hardpoint.state.memory import Row
from hardpoint.storage.mailbox import Mailbox


class ChangeRequest(Record, frozen=True):
    """An empty one only asks how things stand."""

    change: str | None = None
    """The name of a `Change` that has been staged."""
    mods: tuple[str, ...] = ()
    """Those in it."""
    permitted: dict[str, Permitted] | None = None
    states: dict[str, Row] = {}  # noqa: RUF012 (msgspec copies an empty default)


class ChangeAnswer(msgspec.Struct):
    problems: list[str] = []
    """If there are any, nothing has changed."""
    state_versions: dict[str, int] = {}
    statuses: dict[str, str] = {}
    copies: dict[str, int] = {}
    """By mod, the number of the copy that keeps the state which was replaced."""
    since: float = 0
    """A state that does not persist is no older than this time."""


def ask_host(data_folder: Path, request: ChangeRequest) -> ChangeAnswer | None:
    """None if no host is running."""
    mailbox = Mailbox(data_folder)
    if not mailbox.has_host():
        return None
    return msgspec.msgpack.decode(mailbox.ask(msgspec.msgpack.encode(request)), type=ChangeAnswer)
