"""One mod's settings, as an admin sees and changes them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hardpoint.core.errors import BadValue, MissionError
from hardpoint.core.records import ModFailed
from hardpoint.mission.layers import Layers, merge
from hardpoint.mission.mission import Mission
from hardpoint.mission.secret_settings import SecretSettings
from hardpoint.mission.toml_edit import Edit, literal, set_key, value_at
from hardpoint.mission.toml_file import table_or_none
from hardpoint.mods.lifecycle import SAVE_AGAIN
from hardpoint.mods.manifest import Manifest
from hardpoint.mods.slot import ModInfo

Keys = tuple[str, ...]


@dataclass(frozen=True)
class ModSettings:
    """As they were at one moment, so any thread may use it. `save` and `outcome` wait for the disk."""

    _mission: Mission
    _secrets: SecretSettings
    _manifest: Manifest
    _mod: ModInfo
    _running: Mapping[str, Any] | None
    _mission_failure: ModFailed | None

    def describe(self) -> dict[str, Any]:
        """Values are text, as they would be typed. A secret's are left out."""
        file = self._file
        settings = [self._describe(key) for key in _keys(self._wanted(), self._manifest.settings)]
        return {"file": file and file.name, "settings": settings}

    def save(self, key: Keys, typed: str | None) -> Edit | None:
        """Write a value to the custom file, or with None remove it. A wrong one raises `BadValue`.

        The result is for `outcome`. It is None for a mod that already cannot start, which may need several saves.
        """
        if self._file is None:
            raise MissionError("this run has no mission.toml, so there is nowhere to save. Use --set, or make one.")
        if typed is None and value_at(self._wanted(), key) is None:
            raise BadValue("is not one of this mod's settings", self._mod.id, *key)
        value = None if typed is None else self._checked(key, typed)
        self._mission.reread()  # while a file is broken, no save could take effect
        edit = set_key(self._file, (self._mod.id, *key), value)
        return None if self._mod.refused or self._mod.status in ("failed", "waiting") else edit

    def outcome(self, key: Keys, edit: Edit | None = None) -> dict[str, Any]:
        """What became of a save, once the host has looked at its files again.

        If it is refused, the `edit` that `save` gave is undone, and the host must then look once more.
        """
        id, error = self._mod.id, self._mod.refused or self._mod.error
        if problem := self._why_unread(key):
            return _refused("the host refused the mission's files", problem, edit)
        if self._is_overridden(key):
            return _outcome("overridden", "Saved, but a --set on the command line overrides it for this run.")
        if self._running is not None and _same(value_at(self._running, key), value_at(self._wanted(), key)):
            return _outcome("taken", f"Saved, and {id} runs with it.")
        if error and self._mod.status != "disabled":
            # The value is not at fault there, and the reload that follows an undoing would drop that state.
            if edit is None or SAVE_AGAIN in error.message:
                return _refused(f"{id} did not start with it", error.message, None)
            return _refused(f"{id} refused it", error.message.replace(f"\n{id} is not running.", ""), edit)
        return _outcome("waiting", f"Saved. {id} is {self._mod.status}, and gets it when it next starts.")

    def _why_unread(self, key: Keys) -> str | None:
        try:
            on_disk = self._mission.reread().layers.table(self._mod.id)
        except MissionError as error:
            return str(error)
        if _same(value_at(on_disk, key), value_at(self._mission.layers.table(self._mod.id), key)):
            return None
        return self._mission_failure.message if self._mission_failure else "The log says why."

    @property
    def _file(self) -> Path | None:
        return self._mission.files[-1] if self._mission.files else None

    def _wanted(self) -> dict[str, Any]:
        return merge(self._manifest.settings or {}, self._mission.layers.table(self._mod.id))

    def _in_file(self, file: Path) -> dict[str, Any]:
        return self._mission.layer_of(file).table(self._mod.id)

    def _is_overridden(self, key: Keys) -> bool:
        return value_at(Layers(self._mission.overrides).table(self._mod.id), key) is not None

    def _example(self, key: Keys) -> object:
        """A value of the setting's type."""
        declared = value_at(self._manifest.settings, key)
        return value_at(self._wanted(), key) if declared is None else declared

    def _describe(self, key: Keys) -> dict[str, Any]:
        shared, custom = map(self._in_file, self._mission.files) if self._mission.files else ({}, {})
        value, running = value_at(self._wanted(), key), value_at(self._running, key)
        default = value_at(merge(self._manifest.settings or {}, shared), key)
        secret = any(self._secrets.is_secret((self._mod.id, *key), each) for each in (value, default, running))
        overridden, example = self._is_overridden(key), self._example(key)
        # A --set of 1688 reaches a text setting as text.
        in_force = _same(running, value) or (overridden and running == _typed(value))
        return {
            "key": key,
            "kind": "text" if isinstance(example, str) else "switch" if isinstance(example, bool) else "toml",
            "secret": secret,
            "empty": value in ("", [], {}),
            "value": None if secret else _typed(value),
            "default": None if secret else _typed(default),
            "custom": value_at(custom, key) is not None,
            "overridden": overridden,
            "in_force": in_force,
        }

    def _checked(self, key: Keys, typed: str) -> object:
        example = self._example(key)
        parsed = typed if isinstance(example, str) else _parsed(typed)
        value = typed if parsed is None else parsed
        given: Any = value
        for name in reversed(key):
            given = {name: given}
        try:
            self._manifest.settings_with(given)
        except BadValue as error:
            if self._secrets.is_secret((self._mod.id, *key), value):
                error.problem = error.problem.partition(", not ")[0]
            raise
        if parsed is None and example is not None:
            raise BadValue('must be written as in TOML, such as 1.5, true, "text" or [1, 2]', self._mod.id, *key)
        return value


def _keys(table: Mapping[str, Any], declared: Mapping[str, Any] | None) -> Iterator[Keys]:
    """A table whose default is empty takes any keys, so it is one setting."""
    for name, value in table.items():
        default = (declared or {}).get(name)
        if isinstance(value, Mapping) and value and default != {}:
            yield from ((name, *key) for key in _keys(value, default if isinstance(default, Mapping) else None))
        else:
            yield (name,)


def _same(one: object, other: object) -> bool:
    return one == other or repr(one) == repr(other)  # nan differs from itself


def _typed(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else literal(value)


def _parsed(typed: str) -> object:
    table = table_or_none(f"value = {typed.strip()}")
    return table["value"] if table and len(table) == 1 else None


def _refused(what: str, why: str, edit: Edit | None) -> dict[str, Any]:
    if edit is None:
        return _outcome("refused", f"Saved, but {what}. {why}")
    try:
        edit.undo()
    except MissionError as error:
        return _outcome("refused", f"Saved, but {what}. {why}\nPut the old value back yourself: {error}")
    return _outcome("refused", f"Not saved: {what}, so the old value is put back. {why}", put_back=True)


def _outcome(outcome: str, message: str, put_back: bool = False) -> dict[str, Any]:
    return {"outcome": outcome, "message": message, "put_back": put_back}
