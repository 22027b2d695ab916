"""The lines at which a mod can stop. Lua tells them only for a function that has been made, so its bytecode is read."""

import contextlib
import functools
import io
import struct
from collections.abc import Iterator

from hardpoint.runtimes.lua.border import to_bytes
from hardpoint.runtimes.lua.sources import bytecode
from hardpoint.state.factories import codes_in


@functools.lru_cache(32)
def code_lines(text: str, lua_version: str | None) -> list[int]:
    """In order. A file that does not compile has none."""
    if lua_version is None:
        with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            codes = codes_in(compile(text, "", "exec", dont_inherit=True))
            return sorted({line for each in codes for _, _, line in each.co_lines() if line})
    elif code := bytecode(lua_version, to_bytes(f"--{text}" if text.startswith("#") else text)):
        return sorted(set((_Lua51 if lua_version == "5.1" else _Lua54)(code).lines()))
    return []


class _Lua51(io.BytesIO):
    """As ldump.c writes it."""

    def __init__(self, code: bytes) -> None:
        super().__init__(code)
        self.seek(12)

    def lines(self) -> Iterator[int]:
        self._skip_text()
        self.read(12)  # its first and last lines, and four counts
        self.read(4 * self._number())
        for _ in range(self._number()):  # constants
            kind = self.read(1)[0]
            self._skip_text() if kind == 4 else self.read({0: 0, 1: 1, 3: 8}[kind])
        for _ in range(self._number()):
            yield from self.lines()
        yield from [self._number() for _ in range(self._number())]
        for _ in range(self._number()):  # locals
            self._skip_text()
            self.read(8)
        for _ in range(self._number()):  # upvalues
            self._skip_text()

    def _number(self, form: str = "i") -> int:
        return int(struct.unpack(form, self.read(struct.calcsize(form)))[0])

    def _skip_text(self) -> None:
        self.read(self._number("N"))


class _Lua54(io.BytesIO):
    def __init__(self, code: bytes) -> None:
        super().__init__(code)
        self.seek(32)

    def lines(self) -> Iterator[int]:
        self._skip_text()
        line, _, (_, is_vararg, _) = self._number(), self._number(), self.read(3)
        self.read(4 * self._number())
        for _ in range(self._number()):  # constants
            kind = self.read(1)[0] & 15
            self._skip_text() if kind == 4 else self.read(8 * (kind == 3))
        self.read(3 * self._number())
        for _ in range(self._number()):
            yield from self.lines()
        steps = memoryview(self.read(self._number())).cast("b")
        absolute = dict((self._number(), self._number()) for _ in range(self._number()))  # noqa: C402
        for instruction, step in enumerate(steps):
            line = absolute.get(instruction, line + step)
            if instruction or not is_vararg:  # no hook sees a function take its `...`
                yield line
        for _ in range(self._number()):  # locals
            self._skip_text()
            self._number(), self._number()
        for _ in range(self._number()):  # upvalues
            self._skip_text()

    def _number(self) -> int:
        number = 0
        while (byte := self.read(1)[0]) < 128:
            number = number << 7 | byte
        return number << 7 | byte & 127

    def _skip_text(self) -> None:
        self.read(max(0, self._number() - 1))
