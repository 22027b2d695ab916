"""One Lua state: the calls into it and out of it, within its mod's limits.

The memory cap stands at three times the mod's limit, plus room for the largest scalars, and the limit
itself is enforced at every crossing. So Python never meets the cap while it pushes a value, which would
end the process.
"""

import functools
import importlib
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import msgspec

from hardpoint.core.errors import BadValue, HardpointError, LimitExceeded, Place, ScriptError
from hardpoint.core.ownership import Owner
from hardpoint.core.runner import NO_ARGUMENT, Runner
from hardpoint.core.values.plain import MAX_TEXT_BYTES
from hardpoint.runtimes.lua.border import Border, Layout, Numbers, Token, flatten, layout_of, to_bytes
from hardpoint.runtimes.lua.errors import script_error
from hardpoint.runtimes.lua.sources import sandbox_source, trusted_file
from hardpoint.runtimes.protocol import PROMPT
from hardpoint.state.freezing import Slices
from hardpoint.state.nodes import Frozen, Node, check_size

RESULT, SENT_RESULT, ERROR, STOP, TOKENS = range(5)
CHUNK, SMALL_TOKENS, SMALL_BYTES = 4000, 64, 2**16
SCALAR_ROOM = 48 * 2**20
OUT_OF_MEMORY = b"not enough memory"
_SCALAR_TYPES = (float, bool, type(None))


def _deny(*_: object) -> None:
    raise AttributeError("Python objects are out of a mod's reach")


class LuaFunction:
    """A function of the mod's. Lua keeps it for as long as this object lives."""

    __slots__ = ("id", "state")

    def __init__(self, state: "LuaState", id: int) -> None:
        self.state = state
        self.id = id

    def __call__(self, *args: Any) -> Any:
        self.state.send(args)
        return self.state.ask(b"ask", self.id)

    def notify(self, value: Any = NO_ARGUMENT) -> None:
        """Call it and ignore its result. Every event, timer and system update in Lua comes through here."""
        state = self.state
        try:
            event, scalars = state.last_event
            if value is event and (entry := state.layouts.get(type(value))):
                failure = entry[0](self.id, *scalars)
            else:
                failure = state.deliver(self.id, value)
        except state.lua_error as error:
            failure = (False, to_bytes(str(error)), None, None, b"")
        if failure is not None:
            raise state.error(failure)
        if state.memory_used() > state.collect_above:
            state.check_memory()

    def defined_at(self) -> Place | None:
        return self.state.defined_at(self.id)

    def __del__(self) -> None:
        self.state.released.append(self.id)


class LuaState:
    def __init__(
        self,
        version: str,
        runner: Runner,
        owner: Owner,
        shown: Mapping[str, str],
        operations: Mapping[bytes, Callable[..., Any]],
        last_event: list[Any],
        api_folder: Path | None,
        fronts: Mapping[str, Path],
    ) -> None:
        assert owner.limits
        lupa = importlib.import_module(f"lupa.lua{version.replace('.', '')}")
        self.lua_error: type[Exception] = lupa.LuaError
        self.type_of: Callable[[Any], str | None] = lupa.lua_type
        self.border = Border(version, functools.partial(LuaFunction, self))
        self.released: list[int] = []
        self.layouts: dict[type, tuple[Callable[..., Any], Layout] | None] = {}
        self.last_event = last_event
        self.timekeeper: Callable[[bool], None] | None = None
        """Set while a line from the prompt runs. It is told whether Lua is about to call the host."""
        self._runner, self._owner, self._shown, self._operations = runner, owner, shown, operations
        self._memory_mib = owner.limits.memory_mib
        self._limit = self.collect_above = int(self._memory_mib * 2**20)
        self._cap = 0
        self._collected_in = -1
        self._guarded = False
        self._interrupt: BaseException | None = None
        self._earlier_tokens: list[Token] = []
        self._sweep_above = 256
        self._lua = lupa.LuaRuntime(
            encoding=None,
            register_eval=False,
            register_builtins=False,
            unpack_returned_tuples=True,
            attribute_handlers=(_deny, _deny),
            max_memory=0,
        )
        self.memory_used: Callable[[], int] = self._lua.get_memory_used
        read_trusted = functools.partial(trusted_file, lupa, api_folder, fronts)
        self._pinned = (read_trusted, self._call_from_lua, self._more_from_lua, self._must_stop)
        self._entries = dict(self._lua.execute(sandbox_source(b"boot"), *self._pinned).items())
        self._deliver = self._entries[b"deliver"]

    def add_file(self, name: str, source: str, from_library: bool = False) -> None:
        if source.startswith("\x1b"):
            raise ScriptError("is compiled Lua, which cannot be checked; use its source.", Place(self._shown[name]))
        source = f"--{source}" if source.startswith("#") else source
        add = self._entries[b"add_library_file" if from_library else b"add_file"]
        if problem := add(to_bytes(name), to_bytes(source)):
            raise script_error(text_of(problem), Place(name), "", self._shown)

    def arm(self) -> None:
        """Switch the limits on, before any of the mod's code runs."""
        self._guarded, self._cap = True, 3 * self._limit + SCALAR_ROOM
        self._lua.set_max_memory(self._cap)

    def send(self, values: Sequence[Any], state: list[Node] | None = None) -> None:
        self._send_tokens(self.border.encode(values) + (self.border.encode_state(state) if state else []))

    def _send_tokens(self, tokens: list[Token]) -> None:
        self._uncapped(lambda: self._entries[b"receive"](self._lua.table_from(tokens)))

    def _uncapped(self, push: Callable[[], Any]) -> Any:
        """Give Lua something large, and only then judge its memory."""
        pushed = self.unguarded(push)
        if self.memory_used() > self.collect_above:
            self.check_memory()
        return pushed

    def deliver(self, id: int, value: Any) -> Any:
        kind = type(value)
        if value is NO_ARGUMENT:
            return self._deliver(id)
        if kind in _SCALAR_TYPES:
            return self._deliver(id, value)
        if kind not in self.layouts:
            self._learn(kind)
        try:
            if entry := self.layouts[kind]:
                self.last_event[:] = value, flatten(value, entry[1])
        except OverflowError:
            entry = None
        if entry:
            return entry[0](id, *self.last_event[1])
        self.send((value,))
        return self._entries[b"notify"](id)

    def ask(self, entry: bytes, *args: float) -> Any:
        try:
            reply = self._entries[entry](*args)
        except self.lua_error as error:
            reply = (False, to_bytes(str(error)), None, None, b"")
        if type(reply) is not tuple:
            result = None if reply is True else reply
        elif reply[0]:
            result = self._decode(reply[1], reply[2:])[0]
        else:
            raise self.error(reply)
        if self.memory_used() > self.collect_above:
            self.check_memory()
        return result

    def unguarded(self, work: Callable[..., Any], *args: Any) -> Any:
        """Run trusted Lua, even in a mod that has been stopped."""
        guarded, cap, self._guarded, self._cap = self._guarded, self._cap, False, 0
        self._lua.set_max_memory(0)
        try:
            return work(*args)
        finally:
            self._guarded, self._cap = guarded, cap
            # Arming a cap that is already met would fail the next push; the next check collects, and arms it.
            self._lua.set_max_memory(cap if self.memory_used() + SCALAR_ROOM <= cap else 0)

    def trusted(self, entry: bytes) -> Any:
        return self.unguarded(self._entries[entry])

    def module(self, name: str) -> dict[str, Any]:
        """The functions of one of the sandbox's files."""
        members = self.unguarded(lambda: dict(self._entries[b"import"](name.encode()).items()))
        return {text_of(key): each for key, each in members.items()}

    def error(self, failure: tuple[Any, ...]) -> BaseException:
        _, message, file, line, traceback = failure
        stop_file, stop_line = self.unguarded(self._entries[b"stop_place"])
        if stop_file:
            file, line = stop_file, stop_line
        place = Place(text_of(file), line) if file else None
        error = script_error(text_of(message), place, text_of(traceback), self._shown)
        interrupt, self._interrupt = self._interrupt, None
        if interrupt is not None:
            return interrupt
        try:
            self.check_memory(exhausted=message == OUT_OF_MEMORY)
        except LimitExceeded:
            pass
        breach = self._owner.breach
        if breach is None or self._owner.alive or not self._guarded:
            return error
        breach.place = breach.place or error.place
        return breach

    def check_memory(self, exhausted: bool = False) -> None:
        if not self._guarded or not (exhausted or self.memory_used() > self.collect_above):
            return
        # A large heap takes longer than a frame's allowance, and the host chose the moment. A second time in one
        # frame is the mod's doing.
        first, self._collected_in = self._collected_in != self._runner.frame, self._runner.frame
        with self._runner.held() if first else nullcontext():
            self.trusted(b"collect")
        live = self.memory_used()
        if exhausted or live > self._limit:
            self._owner.exceed(f"{self._memory_mib:g} MiB of memory", "memory_mib")
        # A mod that lives just under its limit must not be collected at every call.
        self.collect_above = max(self._limit, live + self._limit // 4)

    def freeze_in_slices(self) -> Slices:
        """`hp.state` as it is now. It pauses between slices, and raises `TooBig`."""
        before = self.memory_used()
        more, items, whole = self._read_state(b"begin")
        check_size(items, 0)
        # The list of values is the host's doing, so it does not count against the mod.
        borrowed, parts, text, last = max(0, self.memory_used() - before), [], 0, False
        self._move_limit(borrowed)
        while not last and text <= MAX_TEXT_BYTES:
            yield
            part, text, last = self.unguarded(more)
            parts.append(part)
        self._move_limit(-borrowed)
        check_size(items, text)
        return Frozen(b"".join(parts), whole)

    def check_size_in_slices(self) -> Generator[None, None, None]:
        """Raises `TooBig` if `hp.state` is over its limits."""
        more, last = self._read_state(b"measure"), False
        while not last:
            items, text, last = self.unguarded(more)
            check_size(items, text)
            yield

    def _read_state(self, how: bytes) -> Any:
        if (found := self.unguarded(self._entries[b"read_state"], how)) is None:
            raise BadValue("must be a table", "state")
        return found

    def _move_limit(self, by: int) -> None:
        self._limit += by
        self.collect_above += by
        self._cap += by

    def defined_at(self, id: int) -> Place | None:
        source, line, at_prompt = self.unguarded(self._entries[b"defined_at"], id)
        file = PROMPT.file if at_prompt else self._shown.get(text_of(source[1:]))
        return Place(file, line) if file else None

    def close(self) -> None:
        """Drop every link between the two heaps; a loop through both would keep the state for long."""
        self.unguarded(self._entries[b"close"])
        self.border.lent.clear()
        self.layouts.clear()
        self._entries.clear()
        del self._lua, self._deliver, self._pinned, self._operations, self.memory_used, self.border

    def _learn(self, kind: type) -> None:
        layout = layout_of(kind) if issubclass(kind, msgspec.Struct) and kind.__struct_config__.frozen else None
        if layout is None:
            self.layouts[kind] = None
        else:
            self.send((layout,))
            self.layouts[kind] = (self.unguarded(self._entries[b"layout"]), layout)

    def _decode(self, continued: bool, tokens: Sequence[Token]) -> list[Any]:
        if continued:
            tokens, self._earlier_tokens = [*self._earlier_tokens, *tokens], []
        if len(self.released) > 64 or len(self.border.lent) > self._sweep_above:
            self.unguarded(self._sweep)
        return self.border.decode(tokens)

    def _sweep(self) -> None:
        """Free what each side held only for the other."""
        while self.released:
            self._entries[b"release"](*[self.released.pop() for _ in range(min(CHUNK, len(self.released)))])
        if len(self.border.lent) > self._sweep_above:
            for id in self._entries[b"dropped"]().split():
                self.border.lent.pop(int(id), None)
            self._sweep_above = max(256, 2 * len(self.border.lent))

    # Lua calls the three methods below. They never raise: an exception would arrive as a live Python object.

    def _call_from_lua(self, operation: bytes, continued: bool, *tokens: Token) -> tuple[Any, ...]:
        try:
            try:
                self._runner.check()
                if self.timekeeper:
                    self.timekeeper(True)
                result = self._operations[operation](*self._decode(continued, tokens))
                reply = self._reply(result)
            except HardpointError as error:
                reply = ERROR, to_bytes(str(error)[:4000])
            except Exception as error:
                reply = ERROR, to_bytes(f"{type(error).__name__}: {error}"[:4000])
            if self.memory_used() > self.collect_above:
                self.check_memory()
            return reply if self._owner.alive else (STOP, None)
        except BaseException as error:
            self._hold(error)
            return STOP, None

    def _reply(self, result: Any) -> tuple[Any, ...]:
        if type(result) in _SCALAR_TYPES or (type(result) is int and abs(result) <= self.border.largest_integer):
            return RESULT, result
        if type(result) is str:
            return RESULT, to_bytes(result)
        if type(result) is Numbers:
            return RESULT, self._uncapped(lambda: self._lua.table_from(result.tokens()))
        tokens = self.border.encode((result,))
        # A small result fits in the room under the cap, so it can return with the call.
        if len(tokens) <= SMALL_TOKENS and sum([len(each) for each in tokens if type(each) is bytes]) <= SMALL_BYTES:
            return TOKENS, *tokens
        self._send_tokens(tokens)
        return SENT_RESULT, None

    def _more_from_lua(self, first: bool, *tokens: Token) -> None:
        if first:
            self._earlier_tokens = []
        self._earlier_tokens += tokens

    def _must_stop(self, exhausted: bool | None = None, wanted_bytes: float = 0) -> bool:
        if not self._guarded:
            return False
        try:
            self._owner.check_alive()
            self._runner.check()
            if self.timekeeper:
                self.timekeeper(False)
            self.check_memory(bool(exhausted) or wanted_bytes > self._limit)
        except BaseException as error:
            self._hold(error)
        return self._interrupt is not None or not self._owner.alive

    def _hold(self, error: BaseException) -> None:
        """Keep a Ctrl-C, to raise again once Lua has unwound."""
        if isinstance(error, KeyboardInterrupt):
            self._interrupt = error


def text_of(value: object) -> str:
    return value.decode("utf-8", "backslashreplace") if isinstance(value, bytes) else str(value)
