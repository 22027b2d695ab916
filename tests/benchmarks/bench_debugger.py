import subprocess
from time import perf_counter

from measure import at_most, timed

from editor import Editor
from support import COMMAND, ROOT, hardpoint

BUSY = "hp.state.n = 0\nhp.every(0.05, function()\n  hp.state.n = hp.state.n + 1\nend)"
ROUNDS = 7


def bench_debugger(rig):
    main, journal = rig.mod("busy.lua", BUSY), rig.folder / "night.journal"
    hardpoint(
        "run", ROOT / "examples/convoy", "--mods", main, "--fast", "--for", "41:00", "--journal", journal, check=True
    )

    def replay():
        subprocess.run([*COMMAND, "replay", journal, "--for", "40:00"], check=True, capture_output=True, cwd=ROOT)

    def debug():
        began, editor = perf_counter(), Editor(ROOT)
        try:
            editor.launch(journal, {main: [3]}, **{"from": "40:00"})
            editor.stopped()
            there = perf_counter() - began
            assert editor.value("hp.now()") == "2400"
            return there, timed(editor.go, "stepBack")
        finally:
            editor.close()

    plain, there, back = zip(*[(timed(replay), *debug()) for _ in range(ROUNDS)], strict=True)
    baseline = "`hardpoint replay` up to there"
    yield at_most("reaching a breakpoint with `from` at minute 40 of the demo", there, baseline, plain, 1.2)
    yield at_most("stepping back from there, to the handler before", back, baseline, plain)
