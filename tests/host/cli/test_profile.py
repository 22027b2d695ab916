import io
import re

import pytest
from rich.console import Console

from hardpoint.cli.progress import progress
from support import hardpoint, wait_for

LUA = """
    hp.every(1, function() hp.state.last = { hp.now() }; hp.emit("a.beat") end)
    hp.system("spin", function() end, { every = 1 })
"""
PYTHON = """
    KEPT = []
    @hookimpl
    def on_start(hp):
        hp.on("a.beat", lambda event: KEPT.append(bytes(100_000)))
    @hookimpl
    def on_mod_reloaded(event):
        pass
"""


def test_a_run_ends_with_tables_and_shows_no_bar_in_a_pipe(rig):
    rig.mod("a.lua", LUA)
    rig.mod("b.py", PYTHON)
    result = hardpoint("run", ".", "--fast", "--for", 20, "--profile", cwd=rig.folder)
    assert result.returncode == 0, result.stderr
    for row in (
        r"a .* KiB +lua",
        r"b .* 1\.9 MiB +python",
        r"a: every 1 s +20 .*a\.lua:1",
        r"b: on a\.beat +20 .* KiB .*b\.py:5",
        r"a\.spin .*a\.lua:2",
    ):
        assert re.search(f"^{row}$", result.stdout, re.M), result.stdout
    assert "\x1b" not in result.stdout + result.stderr


def test_figures_survive_a_reload_that_moves_the_code(rig):
    rig.mod("a.lua", LUA)
    python = rig.mod("b.py", PYTHON)
    host = rig.open()
    profiler = host.profile()
    host.advance(3)
    before = {mod.id: mod.seconds for mod in profiler.report().mods}
    rig.save("a.lua", "    -- moved" + LUA)
    host.advance(2)
    profile = profiler.report()
    (timer,) = [cost for cost in profile.handlers if cost.mod == "a"]
    assert (timer.calls, timer.place.line) == (5, 2)
    assert [cost.place for cost in profile.handlers if cost.label == "on mod_reloaded" and cost.mod == "b"] == [
        (str(python), 6)
    ]
    assert [cost.calls for cost in profile.systems] == [100]
    assert {mod.id: mod.seconds for mod in profile.mods}["a"] > before["a"]


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("seconds", "shown"), [(120, "50%"), (None, "01:00.00")])
def test_a_terminal_shows_progress_and_wipes_it_before_each_line(seconds, shown, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    terminal = Terminal()
    console = Console(file=terminal, force_terminal=True, legacy_windows=False)
    with progress(console, lambda: 60.0, seconds):
        wait_for(lambda: shown in terminal.getvalue())
        console.print("an event")
    assert "\x1b[2Kan event\n" in terminal.getvalue()
