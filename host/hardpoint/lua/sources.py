"""The trusted Lua that a state is built from: the sandbox, and any plugin's API."""

import functools
import importlib.resources
from pathlib import Path
from types import ModuleType


@functools.cache
def sandbox_source(name: bytes) -> bytes:
    return (importlib.resources.files("hardpoint_lua") / "sandbox" / f"{name.decode()}.lua").read_bytes()


def trusted_file(lupa: ModuleType, api_folder: Path | None, name: bytes) -> bytes | None:
    """What Lua's `import(name)` loads."""
    if api_folder is None or not name.startswith(b"api_"):
        return _compiled(lupa, name)
    try:
        return (api_folder / f"{name.decode().removeprefix('api_')}.lua").read_bytes()
    except OSError:
        return None


@functools.cache
def _compiled(lupa: ModuleType, name: bytes) -> bytes:
    """Compiling the sandbox would be most of the time that a Lua mod takes to start."""
    lua = lupa.LuaRuntime(encoding=None).globals()
    return bytes(lua.string.dump((lua.loadstring or lua.load)(sandbox_source(name), b"=sandbox/" + name)))
