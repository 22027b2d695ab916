"""Python's own clocks and random numbers, as one mod sees them: the same in a replay as in its run.

Random numbers come from the run's seed, and the journal records each reading of a clock. Off the frame's thread they
are left alone, since a replay does not run background work again.
"""

import ast
import functools
import random
import re
import time
import uuid
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from threading import get_ident
from types import BuiltinMethodType, ModuleType
from typing import Any

from hardpoint.core.kernel import Kernel

HOOK = "__hardpoint_repeatable__"
"""The global that holds `Repeatable.stand_in_for` in each of a mod's modules."""
MOST_READINGS = 1000
"""That are recorded in one frame. A loop that waits for a clock would fill the journal."""
_COUNTERS = [name + end for name in ("time", "monotonic", "perf_counter", "process_time") for end in ("", "_ns")]
_DATE_METHODS, _GENERATORS = ("now", "utcnow", "today"), ("Random", "default_rng")
_NEEDS_HOOKS = re.compile("|".join(["datetime", *_GENERATORS]))


def with_hooks(source: str, file: str) -> str | ast.Module:
    """A class cannot be stood in for without changing its instances, so the places that use one are marked."""
    if not _NEEDS_HOOKS.search(source):
        return source
    tree: ast.Module = _Hooks().visit(ast.parse(source, file))
    return ast.fix_missing_locations(tree)


class _Hooks(ast.NodeTransformer):
    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        return _hooked(node) if node.attr in _DATE_METHODS and isinstance(node.ctx, ast.Load) else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if not (node.args or node.keywords) and getattr(node.func, "attr", getattr(node.func, "id", "")) in _GENERATORS:
            node.func = _hooked(node.func)
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node  # a pattern cannot hold a call


def _hooked(node: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(HOOK, ast.Load()), [node], []), node)


class _Module(ModuleType):
    """A module with some of its members replaced."""

    def __init__(self, real: ModuleType, replaced: dict[str, Any]) -> None:
        vars(self).update(replaced, __name__=real.__name__, __getattr__=functools.partial(getattr, real))
        vars(self)["__all__"] = getattr(real, "__all__", [name for name in vars(real) if not name.startswith("_")])


class Repeatable:
    def __init__(self, kernel: Kernel, mod: str) -> None:
        self._kernel, self._mod = kernel, mod
        self._random = random.Random(f"{kernel.seed}:{mod}:{kernel.clock.ticks}")
        self._frame = self._readings = 0
        self._modules: dict[str, ModuleType] = {}

    def module(self, name: str) -> ModuleType | None:
        """What the mod gets for `import name`, if not the real one."""
        make = {"random": self._random_module, "time": self._time_module, "uuid": self._uuid_module}.get(name)
        if make and name not in self._modules:
            self._modules[name] = make()
        return self._modules.get(name)

    def stand_in_for(self, member: Any) -> Any:
        """For `datetime.now` and its like, and for a generator that is made with no seed. Anything else as it is."""
        if not callable(member):  # the mod's own data, as in `stats.today`
            return member
        kind = member.__self__ if isinstance(member, BuiltinMethodType) else None
        if isinstance(kind, type) and issubclass(kind, date):
            return functools.partial(self._date, kind, member.__name__)
        is_numpys = getattr(member, "__name__", "") == "default_rng" and "numpy" in str(member.__module__)
        if (member is random.Random or is_numpys) and self._in_frame():
            return functools.partial(member, self._random.getrandbits(64))
        return member

    def _random_module(self) -> ModuleType:
        def draw(name: str, *args: Any, **named: Any) -> Any:
            if name == "seed" and args in ((), (None,)) and not named:
                args = (draw("getrandbits", 64),)
            return getattr(self._random if self._in_frame() else random, name)(*args, **named)

        names = [name for name in random.__all__ if hasattr(random.Random, name)]
        return _Module(random, {name: functools.partial(draw, name) for name in names})

    def _time_module(self) -> ModuleType:
        def calendar(name: str, *args: Any) -> time.struct_time:
            def look() -> list[int | str]:
                found = getattr(time, name)(*args)
                return [*found, found.tm_zone, found.tm_gmtoff]

            return time.struct_time(tuple(self._read(name, list[int | str], look)))

        def text(name: str, *args: Any) -> Any:
            return self._read(name, str, lambda: getattr(time, name)(*args))

        replaced = {name: self._counter(name) for name in _COUNTERS}
        replaced |= {name: functools.partial(calendar, name) for name in ("localtime", "gmtime")}
        return _Module(time, replaced | {n: functools.partial(text, n) for n in ("strftime", "ctime", "asctime")})

    def _uuid_module(self) -> ModuleType:
        def make(name: str, *args: Any, **named: Any) -> uuid.UUID:
            return uuid.UUID(self._read(name, str, lambda: str(getattr(uuid, name)(*args, **named))))

        return _Module(uuid, {name: functools.partial(make, name) for name in ("uuid1", "uuid4")})

    def _counter(self, name: str) -> Callable[..., Any]:
        ahead = 0.0

        def read() -> Any:
            """Where the record has no reading, a replay goes on from the last that it had."""
            nonlocal ahead
            real = getattr(time, name)()
            found = self._read(name, int | float, lambda: type(real)(real + ahead) if ahead else real)
            ahead = found - real
            return found

        return functools.partial(read)  # which, like the real one, does not become a method in a class

    def _date(self, kind: Any, method: str, tz: tzinfo | None = None) -> Any:
        seconds, offset = self._read("date", tuple[float, int], lambda: (time.time(), time.localtime().tm_gmtoff))
        zone = tz or (UTC if method == "utcnow" else timezone(timedelta(seconds=offset)))
        if not issubclass(kind, datetime):
            return kind.fromordinal(datetime.fromtimestamp(seconds, zone).toordinal())
        return kind.fromtimestamp(seconds, zone).replace(tzinfo=tz)

    def _read(self, name: str, kind: Any, look: Callable[[], Any]) -> Any:
        door, frame, real = self._kernel.door, self._kernel.runner.frame, look()
        if not ((door.recording or door.playback) and self._in_frame()):
            return real
        self._frame, self._readings = frame, self._readings + 1 if frame == self._frame else 1
        if self._readings <= MOST_READINGS:
            return door.ask(f"host.{name} of {self._mod}", kind, lambda: real, real)
        if door.playback:
            door.playback.note_unrepeatable(self._mod, None, f"reads a clock over {MOST_READINGS:,} times in a frame")
        return real

    def _in_frame(self) -> bool:
        turns = self._kernel.runner.turns
        return get_ident() == turns.holder or get_ident() in turns.lenders
