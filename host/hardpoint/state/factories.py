"""A `defaultdict`'s lambda, which has no name. It is found again in the mod's code, by what it mentions."""

import zlib
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType
from typing import Any


class LostFactory:
    """Takes the place of a lambda that this version does not have. It cannot be kept, so the start names it."""

    def __call__(self) -> None:
        raise KeyError("this defaultdict's function has changed; set its default_factory again")


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def signature_of(code: CodeType) -> int:
    """Without its bytecode and numbers, which another Python stores in another way."""
    texts = [text for each in codes_in(code) for text in (*each.co_names, *each.co_consts) if isinstance(text, str)]
    return zlib.crc32(ascii((code.co_name, code.co_argcount, code.co_freevars, texts)).encode())


def alike(module_code: CodeType, signature: int) -> list[CodeType]:
    return [code for code in codes_in(module_code) if signature_of(code) == signature]


def rebuilt(code: CodeType, globals: dict[str, Any], defaults: Any, *captured: object) -> FunctionType:
    return FunctionType(code, globals, None, defaults, tuple(map(CellType, captured)))
