"""Holds a replay's events against the recorded ones."""

import json
import os
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from hardpoint.core.event_text import event_line
from hardpoint.core.events import Emitted
from hardpoint.core.records import Event

EITHER_SIDE = 3
EVENTS_OF_FORMAT_1 = """
    chat commander_changed dcs_link_changed designation_published designation_removed effect flag_changed
    group_destroyed import_noted log mark_added mark_removed menu_clicked message milestone_reached mod_failed
    mod_reloaded mod_started mod_stopped order_failed peer_joined peer_left player_joined player_left
    recon_auto_refresh_disabled recon_auto_refresh_enabled recon_farp_detected recon_farp_lost recon_hide_targets
    recon_layer_toggled recon_scan recon_scan_refresh round_started shared_value_changed symbol_changed unit_destroyed
    unit_hit unit_landed unit_spawned unit_took_off weapon_fired world_ended zone_entered zone_left
""".split()  # noqa: SIM905
_STAND_IN = re.compile("[xX]{3,}")
_encode = msgspec.json.Encoder(order="deterministic").encode


@dataclass
class Difference:
    """Where the events first differ. Each is a line of JSON."""

    number: int
    """Of the event, from 1."""
    before: list[str]
    recorded: list[str]
    replayed: list[str]
    causes: list[str] = field(default_factory=list)
    """What may have led to it, as sentences."""


class _Line(msgspec.Struct):
    """Unlike a dict's keys, its fields are not sorted."""

    t: float
    peer: int
    event: str
    source: str
    data: Any


class Comparison:
    """Fields and events that the recording Hardpoint did not have are no difference."""

    def __init__(
        self, known: list[str] | None, is_mod: Callable[[str], bool], causes_of: Callable[[Difference], list[str]]
    ) -> None:
        self.difference: Difference | None = None
        self.active = True
        self._known, self._is_older = set(known or EVENTS_OF_FORMAT_1), known is None
        self._is_mod, self._causes_of = is_mod, causes_of
        self._here = json.dumps(f"{Path.cwd()}{os.sep}")[1:-1]
        """A run that began in another folder named the files in this one by their whole paths."""
        self._same = 0
        self._before: deque[bytes] = deque(maxlen=EITHER_SIDE)
        self._expected: deque[bytes] = deque()

    def expect(self, lines: list[bytes]) -> None:
        """Those of the next step."""
        if self._expected:
            self.end_step()
        if self.difference:
            self.difference.recorded += map(_text, lines[: EITHER_SIDE + 1 - len(self.difference.recorded)])
        else:
            self._expected += lines

    def hear(self, emitted: Emitted) -> None:
        expected = self._expected
        if self._is_older:
            self._skip_advice()
        if expected and (expected[0] == _quick_line(emitted) or self._matches(_text(expected[0]), emitted)):
            self._before.append(expected.popleft())
            self._same += 1
        elif self.difference:
            if len(self.difference.replayed) <= EITHER_SIDE:
                self.difference.replayed.append(_line(emitted))
        elif not (self._is_new_kind(emitted) or self._is_advice(line := _line(emitted))):
            self._part([line])

    def end_step(self) -> None:
        self._skip_advice()
        if self._expected:
            self._part([])

    def _skip_advice(self) -> None:
        while self._expected and self._is_advice(_text(self._expected[0])):
            self._expected.popleft()

    def _matches(self, recorded: str, emitted: Emitted) -> bool:
        replayed = _line(emitted)
        if recorded == replayed or _same_but_for_secrets(recorded, replayed):
            return True
        recorded, replayed = recorded.replace(self._here, ""), replayed.replace(self._here, "")
        old, new = _parsed(recorded), json.loads(replayed)
        return self._has_only_gained(old.pop("data", None), new.pop("data"), emitted.data) and old == new

    def _has_only_gained(self, old: Any, new: Any, typed: Any) -> bool:
        """`typed` is `new` before it became JSON. Maps and empty lists used to lose some of their shape in Lua."""
        is_record = isinstance(typed, msgspec.Struct)
        if isinstance(old, dict) and isinstance(new, dict) and (is_record or self._is_older):
            return all(
                key in new and self._has_only_gained(each, new[key], getattr(typed, key) if is_record else None)
                for key, each in old.items()
            )
        if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
            return all(map(self._has_only_gained, old, new, typed or new))
        return bool(old == new or (self._is_older and (old, new) == ({}, [])))

    def _is_new_kind(self, emitted: Emitted) -> bool:
        return isinstance(emitted.data, Event) and emitted.event not in self._known

    def _is_advice(self, line: str) -> bool:
        """Each release words the host's own complaints anew, and has more."""
        if not (self._is_older and ('"level": "warning"' in line or '"mod_failed"' in line)):
            return False
        match _parsed(line):
            case {"event": "log", "source": source} | {"event": "mod_failed", "data": {"mod": source}}:
                return not self._is_mod(str(source))
        return False

    def _part(self, replayed: list[str]) -> None:
        recorded = list(map(_text, self._expected))[: EITHER_SIDE + 1]
        self.difference = Difference(self._same + 1, list(map(_text, self._before)), recorded, replayed)
        self.difference.causes = self._causes_of(self.difference)
        self._expected.clear()


def failures_in(lines: list[bytes]) -> list[str]:
    events = [_parsed(_text(line)) for line in lines if b'"event": "mod_failed"' in line]
    return [str(data.get("message")) for each in events if isinstance(data := each.get("data"), dict)]


def _same_but_for_secrets(one: str, other: str) -> bool:
    """A secret that is short, or came in a header, is hidden in the input and yet may be spelt out in an event."""
    hidden = {at for line in (one, other) for found in _STAND_IN.finditer(line) for at in range(*found.span())}
    if not hidden or len(one) != len(other):
        return False
    return all(
        a == b or (at in hidden and a.lower() != b.lower()) for at, (a, b) in enumerate(zip(one, other, strict=True))
    )


def _parsed(line: str) -> dict[str, Any]:
    try:
        return found if isinstance(found := json.loads(line), dict) else {"damaged": line}
    except (ValueError, RecursionError):
        return {"damaged": line}


def _text(recorded: bytes) -> str:
    return recorded.decode(errors="replace").rstrip("\n")


def _line(emitted: Emitted) -> str:
    return event_line(emitted).rstrip("\n")


def _quick_line(emitted: Emitted) -> bytes | None:
    """Several times as quick as `event_line`, and the same for most events: not for accents or exponents, say."""
    t, peer, event, source, data = emitted
    try:
        compact = _encode(_Line(round(t, 6), peer, event, source, data))
    except (TypeError, ValueError, msgspec.EncodeError):
        return None
    return msgspec.json.format(compact, indent=0) + b"\n"
