import contextlib
import os
import time
import timeit

from measure import at_most, duration, met, percentile, quiet_host, side_by_side, spread, timed, under

from dcs_server import DcsServer
from hardpoint.core.lifeline import Lifeline
from luanti_server import LuantiServer
from support import Process, on_start, unit, wait_for

MODS, UNITS, ROUNDS = 20, 2000, 5
BUSY = """
hp.state.scores = hp.state.scores or {}
hp.every(0.05, function() hp.state.scores[math.floor(hp.random() * 50)] = hp.now() end)
hp.on("unit_destroyed", function() end)
"""
ANSWERS = 'hp.on("chat", function(event) hp.use("ui").message(event.text) end)'
TROUBLES = {"a crash": ("ctypes.string_at(0)", 3), "a freeze": ("sum(range(10**13))", 12)}


def write_mods(rig):
    rig.mod("answers.lua", ANSWERS)
    for number in range(MODS // 2):
        rig.mod(f"lua{number}.lua", BUSY)
        rig.mod(f"py{number}.py", on_start("hp.every(0.05, lambda: hp.state.update(at=hp.now()))"))


def crowded_dcs(rig, running):
    os.environ["HARDPOINT_CACHE_DIR"] = str(rig.folder / "cache")
    server = DcsServer(rig.folder)
    server.start()
    running.callback(server.stop)
    server.run(f"""finish_loading() for n = 1, {UNITS} do spawn({{
        name = "U" .. n, group = "G" .. math.ceil(n / 4), side = 1, x = n * 50, z = n % 97 * 900, speed = 10 }}) end""")  # fmt: skip
    return server


def outages(rig, game, settings, say, was_answered):
    """A player's line sets the trouble off, and the next one is said at once."""
    write_mods(rig)
    rig.write_settings(settings | {"world.allow": {"*": "all"}})
    with Process(rig.folder, rig.folder, "--set", "console.port=0") as process:

        def answer_time(text):
            began = time.perf_counter()
            say(text)
            wait_for(lambda: was_answered(text), seconds=120)
            return time.perf_counter() - began

        process.wait_for("unit_spawned", count=UNITS, seconds=200)
        usual = f"with no trouble: {spread([answer_time(f'hello {n}') for n in range(9)][1:])}"
        for what, (code, limit) in TROUBLES.items():
            samples = []
            for round in range(ROUNDS):
                word = f"{what} {round}"
                rig.mod("bad.py", "import ctypes\n" + on_start(f"hp.log({word!r})\nhp.on('chat', lambda event: event.text == {word!r} and {code})"))  # fmt: skip
                process.wait_for("log", text=word)
                time.sleep(2)
                samples.append(answer_time(word))
            work = f"from {what} until a mod answers in {game}, with {MODS} mods and {UNITS:,} moving units"
            yield under(work, samples, limit, baseline=usual)


def bench_outage_on_the_dcs_stand_in(rig):
    with contextlib.ExitStack() as running:
        server = crowded_dcs(rig, running)
        yield from outages(
            rig, "the DCS stand-in", server.settings, lambda text: server.call("chat", "Ann", 2, text),
            lambda text: server.run("return (messages[#messages] or {}).text") == text,
        )  # fmt: skip


def bench_outage_on_luanti(rig):
    server = LuantiServer(rig.folder / "luanti", {"default_privs": "shout"})
    server.add_mod("ears", "function core.chat_send_all(text) told = text end\nfunction core.check_player_privs() return true end")  # fmt: skip
    rig.mod("army.lua", f"""
        hp.every(0.05, function()
          for _ = 1, math.min(20, {UNITS} - (hp.state.n or 0)) * (hp.use("milestones").time() > 0 and 1 or 0) do
            hp.state.n = (hp.state.n or 0) + 1
            local at = {{ x = hp.state.n, y = 9, z = 500 }}
            hp.use("world").spawn({{ name = "U" .. hp.state.n, side = "red", kind = "vehicle", position = at,
              route = {{ {{ x = at.x, y = 9, z = 9000, speed = 1 }} }} }})
            if hp.state.n - #hp.use("world").names() > 100 then break end
          end
        end)""")  # fmt: skip
    with contextlib.ExitStack() as running:
        running.callback(server.start().stop)
        yield from outages(
            rig, "Luanti", server.settings,
            lambda text: server.lua(f"core.run_callbacks(core.registered_on_chat_messages, 5, 'Ann', '{text}')"),
            lambda text: server.lua("rawget(_G, 'told')") == text,
        )  # fmt: skip


class _CountingPage(dict):
    writes = 0

    def __missing__(self, key):
        return 0

    def __setitem__(self, key, value):
        self.writes += 1


def bench_supervision(rig):
    """In a frame, it is only writes to the shared page. They cannot be switched off, so they are counted and timed."""
    write_mods(rig)
    units = [unit(f"U{n}", x=n * 50, route=[{"x": n * 50, "z": 9e4}]) for n in range(UNITS)]
    counting, page = Lifeline(), Lifeline().page
    counting.page = _CountingPage()
    with quiet_host(rig, {"world.units": units}, _lifeline=counting) as host:
        counting.page.writes = 0
        for _ in range(100):
            host.step(0.05)
    writes, host = counting.page.writes // 100, quiet_host(rig, {"world.units": units})
    (frames,) = side_by_side(lambda: host.step(0.05), repeats=200)
    timer = timeit.Timer("page[0] = 7", globals={"page": page})
    ours = [timer.timeit(writes * 1000) / 1000 for _ in frames]
    work = f"supervision's {writes} writes in a frame, with {MODS} small mods and {UNITS:,} moving units"
    yield at_most(work, ours, "the frame", frames, 0.02)


def bench_checkpoint(rig):
    write_mods(rig)
    with contextlib.ExitStack() as running:
        server = crowded_dcs(rig, running)
        host = rig.open(settings=server.settings)
        wait_for(lambda: len(host.use("world").names()) == UNITS, lambda: host.step(0.05), seconds=200)
        samples = {True: [], False: []}
        for frame in range(400):
            time.sleep(0.05)
            if is_saved := frame % 2 == 0:
                host._checkpoints.hurry()
            samples[is_saved].append(timed(host.step, 0.05))
        size = (rig.folder / ".hardpoint/state.sqlite").stat().st_size
        yield (
            f"a frame that ends in a checkpoint, with {MODS} mods and {UNITS:,} moving units ({size // 1024} KiB on disk)",
            spread(samples[True]), f"other frames: {spread(samples[False])}",
            f"99% within {duration(percentile(samples[True], 0.99))}", "within a tick",
            met(percentile(samples[True], 0.99) < 0.05),
        )  # fmt: skip
