"""Runs one version of a Python mod."""

from collections.abc import Callable, Generator, Mapping
from types import CodeType

from hardpoint.core.errors import Place, ScriptError
from hardpoint.core.ownership import Owner
from hardpoint.handle import Mod
from hardpoint.hookspecs import Hooks
from hardpoint.mission.text import typing_hint
from hardpoint.mods.draft import Draft
from hardpoint.mods.python_imports import ModImporter
from hardpoint.storage.rows import encode_in_slices


class PythonRuntime:
    def __init__(self, draft: Draft, owner: Owner, hp: Mod, hooks: Hooks) -> None:
        self._main = draft.main
        self._hp = hp
        self._hooks = hooks
        self._importer = ModImporter(owner.id, {name: _compile(draft, name) for name in draft.sources})
        owner.files = {draft.shown[name]: text for name, text in draft.sources.items()}

    def start(self) -> None:
        subscribe(self._hp, self._hooks.read_mod(self._importer.load(self._main), self._hp))

    def state(self) -> object:
        return self._hp.state

    def save_in_slices(self) -> Generator[None, None, bytes | None]:
        return encode_in_slices(self._hp.state)

    def memory_bytes(self) -> int | None:
        """Unknown: Python mods share one heap."""
        return None

    def close(self) -> None:
        self._importer.unload()


def subscribe(hp: Mod, hooks: Mapping[str, list[Callable[..., object]]]) -> None:
    """Make handlers of a mod's or a plugin's event hooks, then call its `on_start`."""
    for name, functions in hooks.items():
        if name not in ("on_start", "on_tick", "on_settings"):
            for function in functions:
                hp.on(name.removeprefix("on_"), function)
    for start in hooks.get("on_start", ()):
        start()


def _compile(draft: Draft, name: str) -> CodeType:
    file, text = draft.shown[name], draft.sources[name]
    try:
        return compile(text, file, "exec", dont_inherit=True)
    except SyntaxError as error:
        problem = f"{type(error).__name__}: {error.msg}.{typing_hint(text, error.lineno)}"
        raise ScriptError(problem, Place(file, error.lineno)) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise ScriptError(f"Python cannot compile this file: {error}.", Place(file)) from None
