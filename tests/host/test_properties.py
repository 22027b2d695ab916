"""Seeded property tests: values at the border, and ownership through any run of saves and failures."""

import gc
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hardpoint.core.ownership import Owner
from support import on_start, unit

SCALARS = st.booleans() | st.integers(-(2**53), 2**53) | st.floats(allow_nan=False, allow_infinity=False) | st.text()
KEYS = st.text(max_size=5) | st.integers(-3, 5)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=5) | st.dictionaries(KEYS, inner, max_size=5), max_leaves=30
)


def as_lua_has_it(value):
    """A map whose keys are 1..n becomes a list."""
    if isinstance(value, list):
        return list(map(as_lua_has_it, value))
    if not isinstance(value, dict):
        return value
    items = {key: as_lua_has_it(item) for key, item in value.items()}
    return [items[key] for key in sorted(items)] if items and set(items) == set(range(1, len(items) + 1)) else items


def test_values_cross_both_ways_and_through_a_reload(rig, lua):
    rig.mod("a.py", on_start('hp.provide("python", {"echo": lambda value: value})'))
    lua(
        'hp.provide("lua", { keep = function(v) hp.state.v = hp.use("python").echo(v) end, get = function() return hp.state.v end })'
    )
    host = rig.open()

    @given(VALUES)
    @settings(suppress_health_check=list(HealthCheck))
    def check(value):
        host.use("lua").keep(value)
        host.reload("m")
        assert host.use("lua").get() == as_lua_has_it(value)

    check()
    assert rig.failures() == []


LUA = """
    local ui, tag = hp.use("ui"), hp.id .. " {n}"
    hp.every(1, function() hp.log(tag) end)
    hp.on("x.ping", function() hp.log(tag) end)
    hp.on("x.fail", function(who) if who == hp.id then hp.state.n = 0; while true do hp.after(1, print) end end end)
    hp.system("s", function() hp.log(tag) end, {{ every = 1 }})
    hp.provide(hp.id, {{ tag = function() return tag end }})
    ui.mark("k", {{ position = {{ x = 0, z = 0 }}, text = tag }}); ui.menu(tag, print)
    hp.use("designations").lase(hp.id, 1688, {{ x = {n}, z = 0 }})
    hp.use("commander").every(1, function() hp.log(tag) end)
    hp.use("milestones").define({{ {{ name = tag, at = 1e6 }} }})
    {ending}
"""
PYTHON = on_start("""
    ui, tag = hp.use("ui"), hp.id + " {n}"
    def fail(who):
        while who == hp.id: hp.after(1, print)
    hp.every(1, lambda: hp.log(tag))
    hp.on("x.ping", lambda _: hp.log(tag))
    hp.on("x.fail", fail)
    hp.system("s", lambda *_: hp.log(tag), {{"every": 1}})
    hp.provide(hp.id, {{"tag": lambda: tag}})
    ui.mark("k", {{"position": {{"x": 0, "z": 0}}, "text": tag}}); ui.menu(tag, print)
    hp.use("designations").lase(hp.id, 1688, {{"x": {n}, "z": 0}})
    hp.use("commander").every(1, lambda: hp.log(tag))
    hp.use("milestones").define([{{"name": tag, "at": 1e6}}])
    {ending}
""")


@pytest.mark.parametrize("seed", range(6))
def test_after_any_run_of_saves_and_failures_nothing_belongs_to_a_dead_version(rig, seed):
    dice, live, sources = random.Random(seed), {}, {"a.lua": LUA, "b.py": PYTHON, "c.lua": LUA}
    host = rig.open([unit("U", player="P")], {"recon.enabled": False, "host.limits.possessions": 50})
    for n in range(60):
        name, action = dice.choice(list(sources)), dice.choice(["good", "good", "raises", "syntax", "delete", "limit"])
        id = name[0]
        if action == "delete":
            (rig.mods / name).unlink(missing_ok=True)
            host.reload()
        elif action == "limit":
            host.emit("x.fail", id)
        else:
            rig.save(
                name, sources[name].format(n=n, ending={"good": "", "raises": "nonsense()", "syntax": ")("}[action])
            )
        if action == "good":
            live[id] = n
        elif action in ("delete", "limit"):
            live.pop(id, None)

        tags = sorted(f"{id} {number}" for id, number in live.items())
        rig.seen.clear()
        host.emit("x.ping")
        host.advance(1)
        assert sorted(rig.logs()) == sorted(tags * 4)
        assert (
            sorted(mark.text for mark in host.use("ui").marks())
            == sorted(item.label for item in host.use("ui").menus("P"))
            == tags
        )
        assert [f"{each.owner} {each.position.x:.0f}" for each in host.use("designations").all()] == tags
        assert (
            sorted(each.name for each in host.use("milestones").all())
            == [host.use(id).tag() for id in sorted(live)]
            == tags
        )
    gc.collect()
    dead = [each for each in gc.get_objects() if type(each) is Owner and each.limits and not each.alive]
    assert [owner.id for owner in dead if owner.claims] == []
