"""Libraries that are slow to import, and that many runs never use."""

import contextlib
import importlib
import sys
from threading import get_ident
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

if TYPE_CHECKING:
    from hardpoint.core.runner import Runner

# An import belongs to the process and to no one host, so these are module-level.
runners: "WeakSet[Runner]" = WeakSet()
_postponed: set[str] = set()


class _LazyModule:
    def __init__(self, name: str) -> None:
        self.__name = name

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__"):  # such as pytest's and pluggy's look at every global
            raise AttributeError(attribute)
        value = vars(self)[attribute] = getattr(_import(self.__name), attribute)
        return value


def lazy_import(name: str) -> Any:
    """Stands for a module, which is imported on its first use. No mod pays for that time, and no paced frame."""
    _postponed.add(name)
    return _LazyModule(name)


def import_postponed() -> None:
    """Call this before frames that somebody waits for."""
    while _postponed:
        with contextlib.suppress(Exception):  # its first use tries again, and says what is wrong
            _import(_postponed.pop())


def _import(name: str) -> object:
    with contextlib.ExitStack() as holds:
        for runner in () if name in sys.modules else runners:
            if runner.thread == get_ident():
                holds.enter_context(runner.held())
        return importlib.import_module(name)
