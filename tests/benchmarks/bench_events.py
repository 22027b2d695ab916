import types

import pluggy
from lupa import lua51
from measure import at_most, quiet_host, side_by_side

from hardpoint import Event


class Probe(Event, frozen=True):
    name: str
    side: str
    code: int
    x: float
    y: float
    z: float


class Prober:
    events = (Probe,)

    def __init__(self, hp):
        def fire(count: int = 1) -> None:
            for _ in range(count):
                hp.emit(Probe("Hawk", "blue", 1688, 1.0, 2.0, 3.0))

        hp.provide("prober", {"fire": fire})


def bench_python_handlers(rig):
    for index in range(100):
        rig.mod(f"m{index}.py", "@hookimpl\ndef on_probe(hp, event): pass")
    fire = quiet_host(rig, plugins={"prober": Prober}).use("prober").fire

    class Spec:
        @pluggy.HookspecMarker("plain")
        def on_probe(self, hp, event): ...

    manager = pluggy.PluginManager("plain")
    manager.add_hookspecs(Spec)
    for index in range(100):
        module = types.ModuleType(f"m{index}")
        exec("import pluggy\n@pluggy.HookimplMarker('plain')\ndef on_probe(hp, event): pass", vars(module))
        manager.register(module)
    hook = manager.hook.on_probe

    def plain_calls():
        for _ in range(10):
            hook(hp=None, event=Probe("Hawk", "blue", 1688, 1.0, 2.0, 3.0))

    ours, plain = side_by_side(lambda: fire(10), plain_calls, repeats=50, per=10)
    yield at_most("an event to 100 Python handlers, isolated and timed, ten to a frame", ours, "a pluggy call", plain)


BARE = """
local function handler(event) end
return function(name, side, code, x, y, z) handler({ name = name, side = side, code = code, x = x, y = y, z = z }) end
"""


def bench_lua_handlers(rig):
    for index in range(50):
        rig.mod(f"m{index}.lua", 'hp.on("probe", function(event) end)')
    fire = quiet_host(rig, plugins={"prober": Prober}).use("prober").fire
    handlers = [lua51.LuaRuntime().execute(BARE) for _ in range(50)]

    def bare():
        for handler in handlers:
            handler("Hawk", "blue", 1688, 1.0, 2.0, 3.0)

    ours, plain = side_by_side(fire, bare, repeats=200, per=50)
    yield at_most("a guarded six-field Lua event, for each of 50 mods", ours, "a bare lupa call", plain, 3)
