"""Code at the admin's prompt: a limit cuts it off, and spares the mod."""

import re
from functools import partial
from pathlib import Path

import pytest

from hardpoint import HardpointError, Host, hookimpl
from hardpoint.core.door import Door
from hardpoint.runtimes.lua.prompt import TAKES_BLAME

MOD = """
    hp.state.beats, hp.state.list, kept = 0, {}, "mine"
    function spin() while true do end end
    hp.every(0.1, function() hp.state.beats = hp.state.beats + 1; hp.emit("m.beat"); extra() end)
    function extra() end
    function count(n) for _ = 1, 500 do n = n + 1 end end
"""
ROOMY = {"host.limits.memory_mib": 4, "host.limits.frame_ms": 20_000, "host.limits.possessions": 500}


def start(rig, settings=(), lua="5.1"):
    rig.write("mods/m/mod.toml", f'lua = "{lua}"')
    rig.mod("m/main.lua", MOD)
    return rig.open(settings=settings)


@pytest.mark.parametrize("lua", ["5.1", "5.4"])
@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("while true do end", "100 ms"),
        ("spin()", "100 ms"),
        ("while true do pcall(spin) end", "100 ms"),
        ("local t = {} while true do t[#t + 1] = {} end", "4 MiB"),
        ("t = {} while true do t[#t + 1] = {} end", "4 MiB"),
        ("while true do kept = kept .. kept end", "4 MiB"),
        ("hp.state.list = {} while true do table.insert(hp.state.list, {}) end", "4 MiB"),
        ("string.rep('x', 2 ^ 30)", "4 MiB"),
        ("while true do hp.every(0.1, spin) end", "500 timers"),
        ("while true do hp.emit('m.flood') end", "10,000 events"),
    ],
)
def test_only_the_line_is_cut_off(rig, code, limit, lua):
    host = start(rig, {} if "ms" in limit else ROOMY, lua)
    with pytest.raises(HardpointError, match=f"cut off at the limit of {limit}.* m runs on") as cut:
        host._admin.evaluate("m", code)
    assert "main.lua" not in str(cut.value)
    assert host._admin.evaluate("m", "kept, #hp.state.list, hp.emit('m.after')") == "mine\t0\tnil"
    host.run(1.05)
    assert (host.state("m")["beats"], rig.failures()) == (10, [])


def test_memory_that_cannot_be_freed_is_blamed_on_the_prompt(rig):
    host = start(rig, ROOMY)
    with pytest.raises(HardpointError, match="m is stopped"):
        host._admin.evaluate("m", "while true do table.insert(hp.state.list, ('x'):rep(9999) .. #hp.state.list) end")
    host.run(0.1)
    (failure,) = rig.events("mod_failed")
    assert (failure.file, "code at the Lua prompt" in failure.message) == ("prompt", True)


def test_the_mods_own_limits_hold_afterwards(rig):
    host = start(rig)
    with pytest.raises(HardpointError, match="cut off"):
        host._admin.evaluate("m", "hp.after(0.1, spin) spin()")
    host.run(0.3)
    assert [(each.phase, each.line) for each in rig.events("mod_failed")] == [("limit", 2)]


@pytest.mark.parametrize("lua", ["5.1", "5.4"])
def test_a_syntax_error_names_its_true_cause(rig, lua):
    host = start(rig, lua=lua)
    for code, cause in {
        "hp.state.n +": "1: unexpected symbol near .*eof.* ends too soon",
        "hp.state.n + * 2": r"1: unexpected symbol near '\*'",
        "1 + 2)": r"1: .*eof.* expected near '\)'",
        "hp.state.n = = 2": "1: unexpected symbol near '='",
        "if kept then\nkept = 1": "2: 'end' expected .* ends too soon",
        "x = 1\nprint('\u2014', \u201ca\u201d)": "2: .* near '\u201c'. This line has curly quotes",
        'print("a\u201d)': "1: unfinished string .* curly quotes",
        "hp.state.n \u2013 1": "1: .* a long dash",
        "1 +\u00a02": "1: .* non-breaking space",
        "caf\u00e9 = 1": "1: .* near '\u00e9'. Lua takes this character only within quotes",
    }.items():
        with pytest.raises(HardpointError, match=f"^prompt:{cause}"):
            host._admin.evaluate("m", code)
    assert [host._admin.evaluate("m", code) for code in ("kept = ''", "kept")] == ["", '""']


@pytest.mark.parametrize("lua", ["5.1", "5.4"])
@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("hp.after(0.1, function() while true do end end)", "100 ms"),
        ("hp.every(0.1, function() while true do count(1) end end)", "100 ms"),
        ("hp.on('m.beat', function() coroutine.wrap(function() spin() end)() end)", "100 ms"),
        ("function extra() while true do end end", "100 ms"),
        ("hp.every(0.1, function() while true do hp.after(9, spin) end end)", "500 timers"),
        ("hp.every(0.1, function() while true do kept = kept .. kept end end)", "4 MiB"),
    ],
)
def test_a_limit_that_its_code_passes_later_is_blamed_on_the_prompt(rig, code, limit, lua):
    host = start(rig, {} if "ms" in limit else ROOMY, lua)
    host._admin.evaluate("m", f"\n{code}")
    host.run(0.3)
    assert rig.failure().message.startswith(f"prompt:2: code from the Lua prompt passed m's limit of {limit}")


LATER_ERRORS = {
    "hp.after(0.1, function() error('oops') end)": "oops",
    "hp.after(0.1, function() count() end)": r".*main\.lua:5: attempt to perform arithmetic",
    "hp.after(0.1, function() hp.every() end)": "every: seconds must be a number",
    "function extra() error('again') end": "again",
}


@pytest.mark.parametrize("lua", ["5.1", "5.4"])
def test_each_later_error_is_reported_once_at_the_prompts_line(rig, lua):
    host = start(rig, lua=lua)
    for code, problem in LATER_ERRORS.items():
        rig.seen.clear()
        host._admin.evaluate("m", code)
        host.run(0.5)
        assert re.match(f"prompt:1: {problem}", rig.failure().message)
        assert (rig.failure().file, rig.failure().line) == ("prompt", 1)
    assert host.mods()[0].errors == 3 + 5


@pytest.mark.parametrize("is_old", [False, True])
def test_a_journal_replays_with_the_blame_that_its_run_gave(rig, monkeypatch, is_old):
    class Prompt:
        @hookimpl
        def on_start(self, hp):
            Prompt.type = hp.inlet("lines", str, partial(hp.admin.evaluate, "m"))

    rig.mod("m.lua", MOD)
    with monkeypatch.context() as patch:
        if is_old:
            ask = Door.ask
            patch.setattr(Door, "ask", lambda door, name, *rest: name != TAKES_BLAME and ask(door, name, *rest))
        with rig.open(settings={"journal.file": "night.journal"}, plugins={"typist": Prompt}) as host:
            for code in (*LATER_ERRORS, "hp.after(0.1, function() while true do end end)"):
                Prompt.type(code)
                host.run(0.3)
    files = {each.file and Path(each.file).name for each in rig.failures()}
    assert files == ({None, "m.lua"} if is_old else {"prompt"})
    with Host.open(rig.folder / "night.journal", plugins={"typist": Prompt}) as host:
        host.run(speed=None)
    assert (host.replay.difference, host.replay.notes) == (None, [])
