import os
import sys

import pytest
from hypothesis import settings

# Some containers forbid bytecode files. Each of the hundreds of processes that tests start would then compile everything.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

pytest.register_assert_rewrite("support", "manual")

from released import Release  # noqa: E402
from support import Rig  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

SLOW_FIXTURES = {"browser", "unstarted_server"}  # Chromium, and a real Luanti server


def pytest_configure(config):
    """Whoever chooses tests by hand gets all that they chose."""
    option = config.option
    if not (config.args_source == pytest.Config.ArgsSource.ARGS or option.keyword or option.markexpr or option.lf):
        option.markexpr = "not slow"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(getattr(item, "fixturenames", ())):
            item.add_marker("slow")


def pytest_terminal_summary(terminalreporter, config):
    if config.option.markexpr == "not slow":
        terminalreporter.line("The slow tests were left out. To run them: python dev.py test -m slow")


@pytest.fixture(autouse=True)
def _own_run_folder(tmp_path_factory, monkeypatch):
    """So that `ctl` finds only this test's hosts."""
    monkeypatch.setenv("HARDPOINT_RUN_DIR", str(tmp_path_factory.mktemp("running")))


@pytest.fixture(autouse=True)
def _shared_cache(request, monkeypatch):
    """So that pydcs is read once, and nothing is written to the user's own folders."""
    monkeypatch.setenv("HARDPOINT_CACHE_DIR", str(request.config.cache.mkdir("hardpoint")))


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path)
    yield rig
    if rig.host:
        rig.host.close()


@pytest.fixture(params=["5.1", "5.4"])
def lua(request, rig):
    """Writes a Lua mod, in each version of Lua."""

    def write(source, id="m", manifest=""):
        rig.write(f"mods/{id}/mod.toml", f'lua = "{request.param}"\n{manifest}')
        return rig.mod(f"{id}/main.lua", source)

    return write


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    return Release(tmp_path_factory.mktemp("released"))
