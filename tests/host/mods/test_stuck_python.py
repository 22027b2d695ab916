"""Each runaway runs in a real process, beside a healthy mod that must keep ticking."""

import subprocess
import sys
import textwrap

import pytest

from support import Process, on_start

pytestmark = pytest.mark.slow

LOOPS = {
    "loop": "while True: pass",
    "caught": "while True:\n    try:\n        while True: pass\n    except Exception: pass",
    "bare": "while True:\n    try:\n        while True: pass\n    except: pass",
    "bare_twice": "while True:\n    try:\n        while True:\n            try:\n                while True: pass\n            except: pass\n    except BaseException: pass",
    "service_calls": "while True: hp.use('world').units()",
    "swallowed_calls": "while True:\n    try: hp.use('world').units()\n    except: pass",
    "polling": "import time\nwhile True: time.sleep(0.01); hp.use('world').units()",
    "library": "import fractions\nwhile True: fractions.Fraction(1, 3) ** 2",
    "timers": "while True: hp.after(1, print)",
}
BLOCKING = {"sleep": "import time; time.sleep(600)", "regex": "import re; re.match('(a+)+b', 'a' * 99)"}
EMBEDDED = """
import sys, hardpoint
with hardpoint.Host.open(sys.argv[1], watch=False, listeners=[lambda e: print(e.event, e.data, flush=True)]) as host:
    for _ in range(60):
        host.step(0.05)
    print(sorted({(mod.id == "healthy", mod.status) for mod in host.mods()}), sys.gettrace())
"""


def write(rig, runaways):
    rig.mod("healthy.lua", 'hp.every(1, function() hp.log("tick") end)')
    for name, body in runaways.items():
        rig.mod(f"{name}.py", on_start(f"def run():\n{textwrap.indent(body, '    ')}\nhp.after(1, run)"))


def test_stuck_mods_are_stopped_and_named_with_line_limit_and_setting(rig):
    runaways = LOOPS | (BLOCKING if sys.platform != "win32" else {})
    write(rig, runaways)
    with Process(rig.folder, rig.folder, "--fast", "--for", 3) as process:
        assert process.popen.wait(60) == 1
        failures = {event["data"]["mod"]: event["data"] for event in process.events("mod_failed")}
        assert process.output().count("tick") == 3
    assert failures.keys() == runaways.keys()
    for name, failure in failures.items():
        assert (failure["phase"], failure["line"] >= 5) == ("limit", True), failure
        assert f"host.mod_limits.{name}." in failure["message"]


def test_loops_are_stopped_without_signals_too(rig):
    write(rig, LOOPS)
    output = subprocess.check_output([sys.executable, "-c", EMBEDDED, rig.folder], text=True, timeout=60)
    assert output.count("text='tick'") == 3
    assert "[(False, 'stopped'), (True, 'running')] None" in output


def test_a_call_that_cannot_be_interrupted_is_named_while_it_lasts(rig):
    write(rig, {"sleeper": "import time; time.sleep(3)"})
    output = subprocess.check_output([sys.executable, "-c", EMBEDDED, rig.folder], text=True, timeout=60)
    assert 0 < output.index("sleeper.py:5: sleeper is stuck") < output.index("phase='limit'")


@pytest.mark.parametrize("where", ["start", "stop", "undo"])
def test_a_loop_while_starting_or_stopping_does_not_hold_the_host(rig, where):
    spin = {"start": "spin()", "stop": "hp.on('stop', spin)", "undo": "hp.own(spin)"}[where]
    write(rig, {})
    rig.mod("a.py", "def spin():\n    while True: pass\n" + on_start(spin))
    with Process(
        rig.folder, rig.folder, "--fast", "--for", 1, "--set", "host.mod_limits.a.start_seconds=0.2"
    ) as process:
        process.popen.wait(60)
        assert ("tick" in process.output(), "Stopped at" in process.output()) == (True, True)


def test_exit_is_only_that_mods_failure(rig):
    write(rig, {"quitter": "import sys; sys.exit(7)"})
    with Process(rig.folder, rig.folder, "--fast", "--for", 3) as process:
        assert (process.popen.wait(60), process.output().count("tick")) == (1, 3)
        assert "cannot exit the host" in process.output()
