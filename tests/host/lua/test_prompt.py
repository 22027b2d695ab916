"""Code at the admin's prompt: a limit cuts it off, and spares the mod."""

import pytest

from hardpoint import HardpointError

MOD = """
    hp.state.beats, hp.state.list, kept = 0, {}, "mine"
    function spin() while true do end end
    hp.every(0.1, function() hp.state.beats = hp.state.beats + 1; hp.emit("m.beat") end)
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
