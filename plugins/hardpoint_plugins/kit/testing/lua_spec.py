"""Runs a `*_test.lua` file. It is itself a mod, on a host of its own, whose one service plays the game."""

import contextlib
import re
import shutil
import tempfile
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import Any

from hardpoint import Emitted, HardpointError, Host, ModFailed, PluginHandle, suggest
from hardpoint_plugins.kit.testing.game import Game
from hardpoint_plugins.kit.testing.peer import ModError
from hardpoint_plugins.kit.testing.subject import mod_of

LIMITS = {"frame_ms": 300_000, "memory_mib": 1024, "log_lines_per_second": 1_000_000}
MEMBERS = [name for name in dir(Game) if not name.startswith("_") and name != "host"]
_SHIPPED = resources.files("hardpoint_lua") / "testing"
_SPEC = "lua_test_file.lua"


class LuaTestFailed(Exception):
    """Its text starts with the test file's line."""


class LuaSpec:
    def __init__(self, file: Path) -> None:
        self._file = file
        own = mod_of(file)
        self._library = own if own and own.is_dir() else None

    def names(self) -> list[str]:
        with self._loaded(Game(self._file)) as host:
            return list(host.use("lua_tests").names())

    def run(self, number: int) -> None:
        """Each test gets the file loaded afresh, so none can leave anything for the next."""
        game = Game(self._file)
        try:
            with self._loaded(game) as host:
                host.emit("lua_tests.run", {"number": number})
        except BaseException:
            with contextlib.suppress(ModError):
                game.close()
            raise
        game.close()

    @contextlib.contextmanager
    def _loaded(self, game: Game) -> Iterator[Host]:
        failures: list[ModFailed] = []
        details: list[str] = []

        def hear(emitted: Emitted) -> None:
            if isinstance(emitted.data, ModFailed):
                failures.append(emitted.data)
            elif emitted.event == "log":
                print(emitted.data.text)

        class Player:
            def __init__(self, hp: PluginHandle) -> None:
                hp.provide("game", {"act": lambda *args: _act(game, details, *args)})

        with tempfile.TemporaryDirectory(prefix="hardpoint-test-", ignore_cleanup_errors=True) as scratch:
            folder = self._lay_out(Path(scratch))
            with Host.open(
                scratch,
                settings={"host.limits": LIMITS},
                watch=False,
                plugins={"player": Player},
                listeners=[hear],
                dry=True,
            ) as host:
                if not failures:
                    yield host
        if failures:
            message = failures[0].message.removesuffix("\nlua_tests is not running.")
            ours = tuple(f"{folder / shipped.name}:" for shipped in _SHIPPED.iterdir())
            frames = [line for line in failures[0].traceback.splitlines() if not line.startswith(ours)]
            if message.startswith(ours):  # `return assert...` is a tail call, of which Lua keeps no line
                place = frames[-1].partition(": in ")[0] if frames else self._file
                message = f"{place}: {message.partition(': ')[2]}"
            text = "\n".join([message, *(frames if len(frames) > 1 else ()), *details[-1:]])
            text = text.replace(str(folder / _SPEC), str(self._file)).replace(_SPEC, self._file.name)
            raise LuaTestFailed(text.replace(str(folder), str(self._library or self._file.parent)))

    def _lay_out(self, scratch: Path) -> Path:
        """With the mod's own modules beside it, so that a test can `require` one and try it alone."""
        folder, library = scratch / "mods" / "lua_tests", self._library
        folder.mkdir(parents=True)
        (scratch / "mission.toml").touch()
        for file in library.rglob("*.lua") if library else ():
            name = file.relative_to(library or "")
            if name.as_posix().lower() != "main.lua":
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, folder / name)
        manifest = library / "mod.toml" if library else None
        if manifest and manifest.exists() and re.search(rb"(?m)^\s*lua\s*=\s*.?5\.4", manifest.read_bytes()):
            (folder / "mod.toml").write_text('lua = "5.4"')
        for shipped in _SHIPPED.iterdir():
            (folder / shipped.name).write_bytes(shipped.read_bytes())
        shutil.copyfile(self._file, folder / _SPEC)
        return folder


def _act(game: Game, details: list[str], peer: int | None, service: str | None, member: str, *args: Any) -> Any:
    subject = game if peer is None else game.peer(peer)
    try:
        if service:
            return getattr(subject.use(service), member)(*args)
        if member.startswith("_") or member == "host" or not hasattr(subject, member):
            raise HardpointError(
                f"the game has no '{member}'. {suggest(member, [n for n in MEMBERS if hasattr(subject, n)])}"
            )
        if member == "open":
            options = args[0] if args else {}
            game.open(**({"mission": options} if isinstance(options, str) else options))
            return None
        return getattr(subject, member)(*args)
    except ModError as error:
        first, _, rest = str(error).partition("\n")
        details.append(rest)
        raise HardpointError(first) from None
