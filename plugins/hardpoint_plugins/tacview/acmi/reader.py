"""Reads ACMI text into the present state of its objects."""

import math
import re
from collections.abc import Callable, Iterable, Iterator

from hardpoint_plugins.tacview.acmi.blocks import Block, Complaint

MAX_OBJECTS = 500_000
"""At one time."""
MOST_UNREAD = 200
KEPT = frozenset({
    "Type", "Name", "Pilot", "CallSign", "Group", "Color", "RadarRange", "Parent", "LockedTarget", "OnGround",
    "Player", "KilledBy", "KilledWith",  # Hardpoint's own
})  # fmt: skip
LONGITUDE, LATITUDE, ALTITUDE, ROLL, PITCH, YAW, U, V, HEADING = range(9)
# The count of parts says what each means, and can differ from one line of an object to the next.
_MEANINGS = {3: (0, 1, 2), 5: (0, 1, 2, U, V), 6: (0, 1, 2, ROLL, PITCH, YAW), 9: tuple(range(9))}
_FARTHEST = 1e9
_COMMA = re.compile(r"(?<!\\),")
_ID = re.compile(r"[0-9a-fA-F]{1,16}")
_WHOLE, _DECIMALS = re.compile(r"(.*\|)?-?\d+"), re.compile(r"\d+([eE][-+]?\d+)?(\|.*)?")


class AcmiObject:
    __slots__ = ("described", "destroyed", "id", "left", "moved_at", "properties", "removed", "took_off", "transform")

    def __init__(self, id: str) -> None:
        self.id = id
        self.properties: dict[str, str] = {}
        self.transform: list[float | None] = [None] * 9
        self.moved_at = 0.0
        self.described = True
        """Set when a property changes, for whoever takes the changes to clear."""
        self.removed = self.destroyed = self.left = False
        self.took_off: bool | None = None
        """Set by a `TakenOff` or `Landed` event, for whoever takes the changes to clear."""

    @property
    def gone(self) -> bool:
        return self.removed or self.destroyed

    def reference(self, key: str) -> str:
        """The id that a property holds."""
        return self.properties.get(key, "").strip().lower().lstrip("0")


class _BadLine(ValueError):
    pass


class AcmiReader:
    """Give it a block, and call `read_until`. What it read is then in `changed`, for the caller to empty."""

    def __init__(self, complain: Complaint) -> None:
        self.objects: dict[str, AcmiObject] = {}
        self.changed: dict[AcmiObject, None] = {}
        self.reference = (0.0, 0.0)
        """The longitude and latitude to add to every object's."""
        self.reference_time = ""
        self.time = 0.0
        """Of the last frame that was read."""
        self.next_time: float | None = None
        """Of the frame that `read_until` stopped at."""
        self.frames = self.objects_seen = 0
        self.ours = False
        """Hardpoint wrote it, so it leaves nothing about shots and kills to guess."""
        self.decimal_commas = False
        self.newly_unread: list[str] = []
        """Properties and events that are passed over, each given once, for the caller to empty."""
        self.on_turnover: Callable[[], None] = lambda: None
        """Called after a frame in which an object came or went, so that a short life is not missed."""
        self._came = False
        self._went: set[str] = set()
        self._known = {"T", *KEPT}
        self._complain = complain
        self._lines: Iterator[tuple[int, str]] = iter(())

    def take(self, block: Block) -> None:
        number, text = block
        lines = enumerate(text.split("\n"), number)
        self._lines = _joined(lines) if "\\\n" in text else lines

    def read_until(self, limit: float) -> bool:
        """True if it stopped at a frame later than `limit`, and false if it needs another block."""
        if self.next_time is not None:
            if self.next_time > limit:
                return True
            if self._came or self._went:
                self._turn_over()
            self.time, self.next_time, self.frames = self.next_time, None, self.frames + 1
        objects = self.objects
        for number, line in self._lines:
            id, _, rest = line.partition(",")
            try:
                if known := objects.get(id):
                    self._update(known, rest)
                elif line[:1] != "#":
                    self._read_rare(line.lstrip())
                elif (time := frame_time(line)) is None:
                    raise _BadLine("a frame's time is a number of seconds")
                else:
                    if rest:
                        self.decimal_commas = True
                    if time > limit:
                        self.next_time = time
                        return True
                    if self._came or self._went:
                        self._turn_over()
                    self.time, self.frames = time, self.frames + 1
            except _BadLine as error:
                self._complain(number, str(error))
            except ValueError:
                self._complain(number, "it has text where a number belongs")
        return False

    def _turn_over(self) -> None:
        self._came, self._went = False, set()
        self.on_turnover()

    def _update(self, thing: AcmiObject, text: str) -> None:
        if text[:2] == "T=" and "," not in text:
            self._move(thing, text[2:])
        else:
            properties = self._properties(text)
            if not self._known.issuperset(properties):
                self._pass_over(properties)
            if "T" in properties:
                self._move(thing, properties["T"])
            for key in KEPT.intersection(properties):
                thing.properties[key], thing.described = properties[key][:200], True
        self.changed[thing] = None

    def _move(self, thing: AcmiObject, text: str) -> None:
        parts, transform = text.split("|"), thing.transform[:]
        meanings = _MEANINGS.get(len(parts))
        if meanings is None:
            raise _BadLine(f"T has {len(parts)} parts, where 3, 5, 6 or 9 belong")
        for meaning, part in zip(meanings, parts):  # noqa: B905 (equal by the table; strict is slower)
            if part:
                transform[meaning] = value = float(part)
                if not -_FARTHEST < value < _FARTHEST:
                    raise _BadLine("T has a number that is out of range")
        if len(parts) in (3, 6) and (parts[0] or parts[1]):  # what it said before of the map is out of date
            transform[U] = transform[V] = transform[HEADING] = None
        thing.transform, thing.moved_at = transform, self.time

    def _read_rare(self, line: str) -> None:
        if not line or line.startswith(("//", "FileType=", "FileVersion=")):
            return
        if line[0] == "-":
            if gone := self.objects.get(_id(line[1:].rstrip())):
                self._depart(gone)
                gone.removed = True
                del self.objects[gone.id]
            return
        id, _, rest = line.partition(",")
        if (id := _id(id)) == "0":
            self._read_global(rest)
        elif id in self.objects:
            self._update(self.objects[id], rest)
        elif len(self.objects) >= MAX_OBJECTS:
            raise _BadLine(f"there are {MAX_OBJECTS:,} objects already")
        else:
            if id in self._went:  # the id's last owner must go first
                self._turn_over()
            self._update(new := AcmiObject(id), rest)
            self.objects[id], self.objects_seen, self._came = new, self.objects_seen + 1, True

    def _read_global(self, text: str) -> None:
        if text.startswith("Event="):  # its text may hold bare commas
            kind, *ids = text.removeprefix("Event=").split("|")
            if kind not in ("Destroyed", "LeftArea", "TakenOff", "Landed") or not ids:
                self._pass_over([f"{kind} events"])
                return
            just_removed = (each for each in self.changed if each.id == _id(ids[0]))
            if thing := self.objects.get(_id(ids[0])) or next(just_removed, None):
                if kind == "LeftArea":
                    thing.left = True
                elif kind == "Destroyed":
                    self._depart(thing)
                    thing.destroyed = True
                else:
                    thing.took_off, self.changed[thing] = kind == "TakenOff", None
            return
        properties, (longitude, latitude) = self._properties(text), self.reference
        longitude = float(properties.get("ReferenceLongitude", longitude))
        latitude = float(properties.get("ReferenceLatitude", latitude))
        if not (abs(longitude) <= 360 and abs(latitude) <= 90):
            raise _BadLine("the reference lies nowhere on earth")
        if (longitude, latitude) != self.reference:
            self.reference = longitude, latitude
            self.changed.update(dict.fromkeys(self.objects.values()))
        self.reference_time = properties.get("ReferenceTime", self.reference_time)
        if "DataRecorder" in properties:
            self.ours = properties["DataRecorder"] == "Hardpoint"

    def _depart(self, thing: AcmiObject) -> None:
        if self.ours and self._came:  # a mod can spawn, fire and kill within one frame
            self._turn_over()
        self.changed.pop(thing, None)  # so that they go in the order written
        self.changed[thing] = None
        self._went.add(thing.id)

    def _pass_over(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self._known and len(self._known) < MOST_UNREAD:
                self._known.add(name)
                self.newly_unread.append(name[:50])

    def _properties(self, text: str) -> dict[str, str]:
        fields = [field.replace("\\,", ",") for field in _COMMA.split(text)] if "\\," in text else text.split(",")
        properties: dict[str, str] = {}
        last = ""
        for field in filter(None, fields):
            key, equals, value = field.partition("=")
            if equals:
                last, properties[key] = key, value
            elif last and _DECIMALS.fullmatch(field) and _WHOLE.fullmatch(properties[last]):
                properties[last], self.decimal_commas = f"{properties[last]}.{field}", True
            else:
                raise _BadLine("a property is written Key=Value, and a comma in a value as \\,")
        return properties


def frame_time(line: str) -> float | None:
    try:
        time = float(line[1:].replace(",", "."))
    except ValueError:
        return None
    return time if math.isfinite(time) else None


def _id(text: str) -> str:
    """Ids stay text, since they can have 64 bits."""
    if not _ID.fullmatch(text):
        raise _BadLine("it begins with neither a hexadecimal id, # nor -")
    return text.lower().lstrip("0") or "0"


def _joined(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for number, line in lines:
        parts = [line]
        while parts[-1].endswith("\\"):
            parts[-1:] = parts[-1][:-1], next(lines, (0, ""))[1]
        yield number, "\n".join(parts)
