"""The `game` fixture, and the collection of `*_test.lua` files."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from hardpoint_plugins.kit.testing.game import Game

_GAME = pytest.StashKey["Game"]()


@pytest.fixture
def game(request: pytest.FixtureRequest) -> Iterator["Game"]:
    """A Hardpoint mission on the virtual clock. Any mod's error fails the test."""
    from hardpoint_plugins.kit.testing.game import Game

    request.node.stash[_GAME] = game = Game(request.path)
    yield game
    try:
        game.close()
    except AssertionError:  # the test has failed already, or this would have been raised in it
        pass


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> Generator[None, object, object]:
    """Closes the game within the test, so that a late error is the test's failure, not the fixture's."""
    __tracebackhide__ = True
    result = yield
    if _GAME in pyfuncitem.stash:
        pyfuncitem.stash[_GAME].close()
    return result


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    return LuaFile.from_parent(parent, path=file_path) if file_path.name.lower().endswith("_test.lua") else None


class LuaFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from hardpoint_plugins.kit.testing.lua_spec import LuaSpec, LuaTestFailed

        try:
            names = LuaSpec(self.path).names()
        except LuaTestFailed as error:
            raise self.CollectError(str(error)) from None
        for number, name in enumerate(names, 1):
            yield LuaItem.from_parent(self, name=name, number=number)


class LuaItem(pytest.Item):
    def __init__(self, *, number: int, **options: Any) -> None:
        super().__init__(**options)
        self._number = number

    def runtest(self) -> None:
        from hardpoint_plugins.kit.testing.lua_spec import LuaSpec

        LuaSpec(self.path).run(self._number)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        from hardpoint_plugins.kit.testing.lua_spec import LuaTestFailed

        if isinstance(excinfo.value, LuaTestFailed | AssertionError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int | None, str]:
        return self.path, None, self.name
