import random
import time

from against_release import RELEASE, in_both_versions
from lupa import lua51
from measure import at_most, duration, spread, timed, under

from hardpoint.watch.watcher import QUIET_AFTER_CLOSE
from support import Process, on_start


def bench_save_to_live(rig):
    path, samples, dice = rig.mod("a.lua", "hp.log(0)"), [], random.Random(1)
    with Process(rig.folder, rig.folder) as process:
        process.wait_for("log")
        for version in range(1, 21):
            time.sleep(dice.uniform(0.2, 0.3))
            began = time.perf_counter()
            path.write_text(f'require("hardpoint").log({version})')
            process.wait_for("log", text=str(version))
            samples.append(time.perf_counter() - began)
    wait = f"the wait after a close: {duration(QUIET_AFTER_CLOSE)}"
    yield under("save to live, in a running process", samples, 0.3, baseline=wait)


def bench_save_in_a_folder(rig):
    seconds = in_both_versions("save_in_a_folder.py", rig.folder, rounds=3)
    today, released = seconds["again"]
    yield at_most("save to live, for the file being worked on in a mod's folder", today, RELEASE, released, 0.6)
    today, released = seconds["first"]
    yield at_most("the first save of another file in that folder", today, RELEASE, released)


# Five lines each, a hundred times over.
FUNCTIONS = {
    "lua": "function rule_N(unit, limit)\n  local range = math.sqrt(unit.x ^ 2 + unit.z ^ 2) + N\n  if range > limit then return 'far N' end\n  return { name = unit.name, range = range }\nend\n",
    "py": "def rule_N(unit, limit):\n    reach = (unit['x'] ** 2 + unit['z'] ** 2) ** 0.5 + N\n    if reach > limit:\n        return 'far N'\n    return {'name': unit['name'], 'range': reach}\n",
}
COMPILERS = {"lua": lua51.LuaRuntime().compile, "py": lambda source: compile(source, "mod", "exec")}
STARTS = {
    "lua": 'hp.state.version = VERSION hp.on("unit_destroyed", print) hp.every(1, function() end) hp.use("world")',
    "py": on_start("hp.state['version'] = VERSION\nhp.on('unit_destroyed', print)\nhp.every(1, int)\nhp.use('world')"),
}


def bench_reload_pause(rig):
    """The longest frame from the save to the swap, so the watcher's work is in it too."""

    def save(id, language, version):
        rules = "".join(FUNCTIONS[language].replace("N", str(n)) for n in range(100))
        return rig.mod(f"{id}.{language}", rules + STARTS[language].replace("VERSION", str(version)))

    for n in range(100):
        save(f"m{n}", list(FUNCTIONS)[n % 2], 0)
    host = rig.open(watch=True)
    rig.idle(1.5)
    for id, language, name in (("m50", "lua", "Lua"), ("m51", "py", "Python")):
        pauses, compiling = [], []
        for version in range(1, 21):
            source, frames = save(id, language, version).read_text(), []
            time.sleep(0.05)
            compiling.append(timed(COMPILERS[language], source))
            while host.state(id)["version"] != version:
                time.sleep(0.01)
                frames.append(timed(host.step, 0.05))
            pauses.append(max(frames))
        work = f"the pause in frames when a 500-line {name} mod reloads among 100"
        if language == "lua":
            yield under(work, pauses, 0.01, 0.5, f"compiling it alone: {spread(compiling)}")
        else:
            yield at_most(work, pauses, "compiling it alone", compiling)
