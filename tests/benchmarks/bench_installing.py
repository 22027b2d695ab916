from concurrent.futures import ThreadPoolExecutor

from measure import at_most, side_by_side, timed

from hardpoint import Host
from mod_sources import lua_mod
from support import hardpoint, wait_for

MODS, ROUNDS = 20, 7


def bench_update(rig):
    for number in range(MODS):
        rig.mod(f"lua{number}.lua", "hp.every(0.05, function() hp.state.at = hp.now() end)")
    host = rig.host = Host.open(rig.folder)

    def longest_frame(version):
        for name, text in lua_mod(version, manifest="persist = true").items():
            rig.write(f"source/pay/{name}", text)
        frames = []
        with ThreadPoolExecutor(1) as thread:
            command = thread.submit(hardpoint, "mods", "add", "source/pay", "--yes", cwd=rig.folder, check=True)
            wait_for(command.done, lambda: frames.append(timed(host.step, 0.05)), seconds=60)
            command.result()
        return max(frames)

    updates = [longest_frame(f"1.{number}") for number in range(ROUNDS + 1)][1:]
    (reloads,) = side_by_side(lambda: host.reload("pay"), repeats=3, rounds=ROUNDS)
    yield at_most(f"the frame that takes an update, with {MODS} other mods", updates, "`ctl reload` of it", reloads)
