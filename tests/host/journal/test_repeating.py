"""A replay is the same as its run, or says why not."""

import re

import pytest

from support import hardpoint, on_start


def run_and_replay(rig, *flags):
    ran = hardpoint("run", ".", "--for", 0.3, "--no-console", "--journal", "j", *flags, cwd=rig.folder)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout, hardpoint("replay", "j", "--diff", cwd=rig.folder)


def test_what_python_varies_between_runs_is_the_same_in_a_replay(rig):
    source = """
        import dataclasses, datetime, random, time, uuid
        from datetime import date, datetime as moment
        from random import *
        from time import perf_counter
        import numpy, random
        @dataclasses.dataclass
        class Note:
            at: moment = dataclasses.field(default_factory=moment.now)
        FIRST = random.random()
        def vary(hp):
            hp.log([FIRST, randint(1, 10**9), random.Random().random(), numpy.random.default_rng().random(), uuid.uuid4()])
            hp.log([time.time(), time.time_ns(), perf_counter(), time.strftime("%c"), time.localtime(), Note(), date.today()])
            hp.log([moment.now(datetime.UTC), list({f"pilot {n}" for n in range(20)}), hash("a")])
            assert type(moment.now()) is moment and abs(moment.now().timestamp() - time.time()) < 5
            random.seed(1)
            assert random.random() == 0.13436424411240122
        @hookimpl
        def on_start(hp):
            hp.background(lambda: [random.random(), time.time()], lambda result, _: hp.log(result))
            hp.after(0.1, lambda: vary(hp))
    """
    rig.mod("m.py", source)
    shown, replayed = run_and_replay(rig)
    assert (replayed.returncode, "pilot 19" in shown) == (0, True), replayed.stdout


def test_a_loop_that_waits_for_the_clock_ends_in_a_replay_too(rig):
    rig.mod("m.py", "import time\n" + on_start("end = time.monotonic() + 0.05\nwhile time.monotonic() < end: pass"))
    assert run_and_replay(rig)[1].returncode == 0


def test_lua_5_4_walks_a_table_and_hands_it_over_in_one_order(rig):
    rig.write("mods/m/mod.toml", 'lua = "5.4"')
    source = """
        local t, seen = { "a", "b", [7.5] = 1, [true] = 1 }, {}
        for n = 1, 30 do t["k" .. n] = n end
        for key in pairs(t) do seen[#seen + 1] = tostring(key); t.k9 = nil end
        hp.log(table.concat(seen, " ", 1, 5) .. " " .. #seen .. " " .. seen[#seen])
        t[7.5], t[true] = nil
        hp.emit("m.table", t)
    """
    rig.mod("m/main.lua", source)
    rig.mod("p.py", on_start("hp.on('m.table', lambda table: hp.log(list(table)))"))
    shown, replayed = run_and_replay(rig, "--fast")
    assert (replayed.returncode, "1 2 7.5 k1 k10 33 true" in shown, "[1, 2, 'k1', " in shown) == (0, True, True)


SQUADS = "local t = {}\nfor n = 1, 200 do t[{ n = n, ('x'):rep(n * 7) }] = true end\n"


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("m.lua", SQUADS + "for each in pairs(t) do hp.log(each.n) end", r"m uses pairs on .*, at mods.m\.lua:3\."),
        ("m.lua", SQUADS + "for each in next, t do hp.log(each.n) end", r"m uses next.*, at mods.m\.lua:3\."),
        ("m.lua", "hp.log({})", "address in memory"),
        ("m.py", "import os\n" + on_start("hp.log(os.urandom(8))"), r"m draws random numbers .*, at mods.m\.py:5\."),
    ],
    ids=["pairs", "next", "address", "urandom"],
)
def test_what_cannot_repeat_is_named(rig, name, source, cause):
    rig.mod(name, source)
    _, replayed = run_and_replay(rig, "--fast")
    # Where addresses are not random, as under Wine, these do repeat.
    assert re.search(cause if replayed.returncode or name == "m.py" else "are the same", replayed.stdout), (
        replayed.stdout
    )


def test_a_real_time_run_draws_a_seed_and_prints_it_and_a_fast_one_has_0(rig):
    rig.mod("m.lua", 'hp.log("winner " .. math.random(1e9))')

    def winner(*flags):
        shown = hardpoint("run", rig.folder, "--for", 0, "--no-console", *flags).stdout
        return re.search(r"winner (\d+)", shown)[1], *re.findall(r"--seed (\d+)", shown)

    (first, seed), (second, _) = winner(), winner()
    assert first != second
    assert winner("--fast", "--seed", seed) == (first, seed)
    assert winner("--fast") == winner("--seed", 0)


def test_pairs_in_lua_5_4_follows_a_large_table_whose_keys_change(rig):
    rig.write("mods/m/mod.toml", 'lua = "5.4"')
    source = """
        local t = {}
        local function walk() local s = "" for key in pairs(t) do s = s .. key end hp.log(s) end
        for letter in ("qponmlkjihgfedcb"):gmatch(".") do t[letter] = true end
        t.r = true; walk(); walk()
        t.a, t.r = true, nil; walk()
        t.b = nil; walk()
    """
    rig.mod("m/main.lua", source)
    rig.open()
    assert rig.logs() == ["bcdefghijklmnopqr"] * 2 + ["abcdefghijklmnopq", "acdefghijklmnopq"]
