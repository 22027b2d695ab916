"""A module that uses `console` gives its mission as `FILES`, by path. Its tests share one running host."""

import pytest

from support import Rig


@pytest.fixture(scope="module")
def browser():
    from browser import chromium

    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def shared_console(request, browser, tmp_path_factory):
    from browser import served

    rig = Rig(tmp_path_factory.mktemp("mission"))
    for path, text in request.module.FILES.items():
        (rig.mod if path.startswith("mods/") else rig.write)(path.removeprefix("mods/"), text)
    with served(browser, rig, tmp_path_factory.mktemp("runs")) as console:
        yield console


@pytest.fixture
def console(shared_console, browser):
    """Every test also checks that its pages logged no error."""
    shared_console.problems.clear()
    yield shared_console
    for context in browser.contexts:
        context.close()
    assert shared_console.problems == []
