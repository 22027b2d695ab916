"""The built-in plugins. Each uses only what a third party's could."""

import importlib
from collections.abc import Callable


def _on_first_use(package: str, **homes: str) -> Callable[[str], object]:
    """A package's `__getattr__`, so that listing its command or loading it into pytest does not load a host."""

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module '{package}' has no attribute '{name}'")
        return getattr(importlib.import_module(f"{package}.{homes[name]}"), name)

    return find
