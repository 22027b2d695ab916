"""What an object is, and whose: as the settings correct it, as the recording says, or else by a guess."""

import re
from collections.abc import Mapping

from hardpoint_plugins.tacview.acmi.reader import AcmiObject
from hardpoint_plugins.tacview.notes import Notes
from hardpoint_plugins.tacview.settings import ObjectCorrection, Role
from hardpoint_plugins.tacview.tags import read_tags
from hardpoint_plugins.tacview.track import AT_REST, Track
from hardpoint_plugins.world import Position, Side

FLYING_SPEED, FLYING_HEIGHT = 50, 3000
"""An object of no known type or name is a plane if it is faster or higher."""
_SIDES: dict[str, Side] = {"red": "red", "blue": "blue", "grey": "neutral", "gray": "neutral", "violet": "neutral"}
_UNCORRECTED = ObjectCorrection()
# The first match wins.
_NAMES: dict[Role, str] = {
    "ignored": r".*\b(flare|chaff|bullseye|waypoint|parachut|shell)",
    "weapon": r"(aim|agm|gbu|cbu|mk|kh|fab|kab|r) ?\d|.*\b(missile|rocket|bomb|torpedo)\b(?! (boat|launcher))",
    "helicopter": r"(ah|uh|ch|oh|sh|mh|mi|ka) ?\d|.*\b(heli|apache|huey|gazelle)",
    "ship": r"(cvn?|ddg|ffg|lha)(\b|\d)|.*\b(ship|boat|frigate|destroyer|cruiser)\b",
    "vehicle": r"t ?(55|62|64|72|80|90)|(bmp|btr|brdm|zsu|sa) ?\d|.*\b(tank|truck|ural|abrams|launcher)\b",
    "plane": r"(f|fa|f a|a|b|c|e|p|kc|av|su|mig|tu|il|an|yak|jf|j|bf|fw) ?\d|.*\b(mirage|tornado|spitfire|jet|plane)\b",
}


class Identifier:
    def __init__(self, corrections: Mapping[str, ObjectCorrection], notes: Notes) -> None:
        self._corrections = corrections
        self.unused_corrections = dict.fromkeys(corrections)
        self._notes = notes
        self.watched: dict[str, Track] = {}
        """By id, the objects that only their motion can tell."""

    def correction(self, thing: AcmiObject) -> ObjectCorrection:
        if not self._corrections:
            return _UNCORRECTED
        keys = (f"#{thing.id}", pilot_of(thing), thing.properties.get("Name", ""), thing.properties.get("Type", ""))
        found = [self._corrections[key] for key in keys if key and key in self._corrections]
        for key in keys:
            self.unused_corrections.pop(key, None)
        fields = ObjectCorrection.__struct_fields__
        return ObjectCorrection(
            **{key: value for each in reversed(found) for key in fields if (value := getattr(each, key)) is not None}
        )

    def role(self, thing: AcmiObject, position: Position, ours: bool) -> tuple[Role, tuple[str, ...]]:
        """With its attributes."""
        type, name = thing.properties.get("Type", ""), thing.properties.get("Name", "")
        tagged, corrected = read_tags(type, name, buildings=ours), self.correction(thing).kind
        if corrected or tagged:
            self.watched.pop(thing.id, None)
        if corrected:
            return tagged if tagged and tagged[0] == corrected else (corrected, ())
        if tagged is None:
            return self._guess(thing, position, type, name), ()
        if tagged[0] == "ignored" and "Bullseye" not in type:  # the console shows those
            self._notes.once(type, f"objects of Type {type} are left out. tacview.corrections can give them a kind.")
        return tagged

    def side(self, thing: AcmiObject) -> Side:
        color = thing.properties.get("Color", "").strip()
        if side := self.correction(thing).side or side_by_color(thing):
            return side
        lack = f"the Color {color}" if color else "no Color"
        self._notes.once(lack, f"objects with {lack}, as #{thing.id}, are neutral. tacview.corrections can set a side.")
        return "neutral"

    def watch(self, thing: AcmiObject, position: Position) -> None:
        """Have it described anew once it moves as only an aircraft does."""
        track = self.watched[thing.id]
        track.add(thing.moved_at, position)
        thing.described |= _flies(track)

    def _guess(self, thing: AcmiObject, position: Position, type: str, name: str) -> Role:
        words = re.sub(r"[\W_]+", " ", name.lower())
        role, clue = next((role for role, pattern in _NAMES.items() if re.match(pattern, words)), None), "name"
        if role is None:
            track, clue = self.watched.setdefault(thing.id, Track("plane", thing.moved_at, position)), "motion"
            named = bool(name or pilot_of(thing))
            if _flies(track) or (named and position.y > FLYING_HEIGHT):
                role = "plane"
            else:
                role = "vehicle" if named else "ignored"
        if clue == "name" or role == "plane":
            self.watched.pop(thing.id, None)
        lack = f"the unknown Type {type}" if type else "no Type"
        self._notes.warn_once(
            f"{name} {lack} {role}",
            f"{name or f'#{thing.id}'} has {lack}, so by its {clue} its kind is taken to be '{role}'. "
            "tacview.corrections can give it another.",
        )
        return role


def side_by_color(thing: AcmiObject) -> Side | None:
    return _SIDES.get(thing.properties.get("Color", "").strip().lower())


def pilot_of(thing: AcmiObject) -> str:
    return thing.properties.get("Pilot") or thing.properties.get("CallSign", "")


def _flies(track: Track) -> bool:
    return track.velocity.distance_to(AT_REST) > FLYING_SPEED
