"""Decorators that do nothing. Type checkers read the generated `precise.pyi`, where they give exact types."""


def _unchanged(method: object) -> object:
    return method


mod_use = host_use = _unchanged
