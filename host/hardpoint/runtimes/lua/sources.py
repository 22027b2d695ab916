"""The trusted Lua that a state is built from: the sandbox, and plugins' APIs and fronts."""

import contextlib
import functools
import importlib
import locale
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

import hardpoint_lua

_SANDBOX = Path(hardpoint_lua.__file__).with_name("sandbox")

if sys.platform == "win32":
    # Python has given C the system's code page. Lua would take the bytes of UTF-8 for its letters and spaces.
    locale.setlocale(locale.LC_CTYPE, "C")
    with contextlib.suppress(locale.Error):  # Windows has had it since 2018
        locale.setlocale(locale.LC_CTYPE, ".UTF-8")  # in "C", Python's strftime takes only Latin-1


@functools.cache
def sandbox_source(name: bytes) -> bytes:
    return (_SANDBOX / f"{name.decode()}.lua").read_bytes()


def trusted_file(lupa: ModuleType, api_folder: Path | None, fronts: Mapping[str, Path], name: bytes) -> bytes | None:
    """What Lua's `import(name)` loads."""
    kind, _, rest = name.decode().partition("_")
    if kind == "front":
        path = fronts[rest]
    elif kind == "api" and rest and api_folder:
        path = api_folder / f"{rest}.lua"
    else:
        return _compiled(lupa, name)
    try:
        return path.read_bytes()
    except OSError:
        return None


def bytecode(version: str, source: bytes) -> bytes | None:
    """None unless this version of Lua accepts the text, which is not run."""
    lua = importlib.import_module(f"lupa.lua{version.replace('.', '')}").LuaRuntime(encoding=None).globals()
    chunk = () if source.startswith(b"\x1b") else (lua.loadstring or lua.load)(source, b"=")
    return None if isinstance(chunk, tuple) else bytes(lua.string.dump(chunk))


@functools.cache
def _compiled(lupa: ModuleType, name: bytes) -> bytes:
    """Compiling the sandbox would be most of the time that a Lua mod takes to start."""
    lua = lupa.LuaRuntime(encoding=None).globals()
    return bytes(lua.string.dump((lua.loadstring or lua.load)(sandbox_source(name), b"=sandbox/" + name)))
