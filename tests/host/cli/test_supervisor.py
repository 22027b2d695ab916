"""`hardpoint run`, when its host dies or stands still."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request

import psutil
import pytest

from ports import free_port
from python_bridge import SECRET
from support import COMMAND, Process, hardpoint, on_start, wait_for

pytestmark = pytest.mark.slow
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs POSIX signals or limits")
MEMORY_CAP = "; import resource; resource.setrlimit(resource.RLIMIT_AS, (8 << 30, -1))" * (sys.platform == "linux")
IMPORTS = f"import ctypes, faulthandler, os, signal, threading, time{MEMORY_CAP}\n"
SEGFAULT, FREEZE = "faulthandler._sigsegv()", "sum(range(10**13))"
HEALTHY = 'hp.every(0.2, function() hp.log("alive") end)'


def bad(rig, body):
    """Its first line is line 5."""
    rig.mod("bad.py", IMPORTS + on_start(body))


def live(rig, *args, **options):
    """No game calls, which changes nothing for the supervisor."""
    rig.mod("good.lua", HEALTHY)
    rig.write_settings({"world.source": f"bridge://127.0.0.1:{free_port()}", "bridge.secret": SECRET})
    return Process(rig.folder, rig.folder, *args, **options)


def crashes(process):
    failures = [each["data"] for each in process.events("mod_failed")]
    return [(each["mod"], each["phase"], each["file"][-6:], each["line"]) for each in failures]


def starts_of(process, mod):
    return [each["data"]["mod"] for each in process.events("mod_started")].count(mod)


@pytest.mark.parametrize(
    "body",
    [
        f"hp.after(0.1, lambda: {SEGFAULT})",
        "hp.after(0.1, lambda: os._exit(0))",
        "hp.after(0.1, lambda: os.kill(os.getpid(), 9))",
        "os.abort()",
        "hp.on('stop', lambda: os._exit(3))",
        # Not at the start: Python 3.15 may give no stacks while another thread is being born.
        "threading.Timer(0.7, os.abort).start()",
        "hp.background(lambda: (time.sleep(0.7), os.abort()), print)",
        f"hp.after(0.1, lambda: {FREEZE})",
        f"threading.Timer(0.3, lambda: {FREEZE}).start()",
        f"hp.after(0.3, lambda: __import__('_thread').start_new_thread(lambda: {FREEZE}, ()))",
    ],
)
def test_with_no_live_game_the_run_fails_and_names_the_mod_and_its_line(rig, body):
    bad(rig, body)
    rig.mod("bystander.py", IMPORTS + on_start("threading.Thread(target=time.sleep, args=[99], daemon=True).start()"))
    with Process(rig.folder, rig.folder, "--for", 2, "--journal", rig.folder / "j") as process:
        assert process.popen.wait(60) == 1
    assert crashes(process) == [("bad", "crash", "bad.py", 5)], process.output()
    assert "bad.py:5: bad " in (rig.folder / ".hardpoint/logs/hardpoint.log").read_text()
    replay = hardpoint("replay", rig.folder / "j")
    assert (bool(replay.returncode), "bad.py:5: bad " in replay.stdout + replay.stderr) == (True, True)


def test_a_crashed_mod_stays_stopped_until_it_is_changed(rig):
    bad(rig, f"hp.log('ran'); {SEGFAULT}")
    first, second = (hardpoint("run", rig.folder, "--fast", "--for", 1) for _ in range(2))
    assert (first.returncode, second.returncode, "Stopped at" in second.stdout) == (1, 1, True)
    assert "stays stopped" in second.stdout
    bad(rig, "pass")
    assert hardpoint("run", rig.folder, "--fast", "--for", 1).returncode == 0


@linux
def test_a_mod_that_eats_all_the_memory_is_named(rig):
    bad(rig, """
        def eat(hoard=[]):
            while True: hoard.append(bytes(10**6) + b"x")
        def starve():
            try: eat()
            finally: type(hp._kernel.clock).tick = lambda self: bytes(10**9) + b"x"
        import resource; resource.setrlimit(resource.RLIMIT_AS, (__import__("psutil").Process().memory_info().vms + 2**28, -1))
        hp.after(0.1, starve)
    """)  # fmt: skip
    result = hardpoint("run", rig.folder, "--no-console", "--set", "host.limits.frame_ms=5000")
    assert (result.returncode, "bad ran the host out of memory" in result.stdout) == (1, True)


def test_on_a_live_game_the_admins_view_goes_on_and_says_what_happened(rig):
    def health():
        try:
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}/health").status
        except urllib.error.HTTPError as error:
            with error:
                return error.code

    with live(rig, "--set", "console.port=0") as process:
        link = wait_for(lambda: [each for each in process.output().split() if "#token=" in each], seconds=60)[0]
        url, token = link.split("/#token=")
        assert hardpoint("ctl", "disable", "good").returncode == 0
        bad(rig, f"hp.after(0.1, lambda: {SEGFAULT})")
        wait_for(lambda: crashes(process), health, seconds=60)  # which raises if the port ever closes
        mods = json.loads(hardpoint("ctl", "--url", link, "--json", "status").stdout)["mods"]
        assert [(each["id"], each["status"]) for each in mods] == [("bad", "stopped"), ("good", "disabled")]
        wait_for(lambda: "bad.py:5: bad ended the host" in hardpoint("ctl", "health").stdout)
        logs = hardpoint("ctl", "logs").stdout
        assert logs.index("started good") < logs.index("so the host has been started again")
        metrics = urllib.request.Request(f"{url}/metrics", headers={"Authorization": f"Bearer {token}"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(metrics) as response:
            assert 'hardpoint_crashes_total{mod="bad"} 1.0' in response.read().decode()
        hardpoint("ctl", "enable", "bad")
        wait_for(lambda: len(crashes(process)) == 2, seconds=60)
        assert (starts_of(process, "good"), process.output().count("#token=")) == (1, 1)
        process.popen.kill()
        process.wait_until_gone()


def test_a_freeze_on_a_live_game_costs_only_that_mod_and_for_counts_the_whole_run(rig):
    bad(rig, f"hp.after(3, lambda: {FREEZE})")
    with live(rig, "--for", 4) as process:
        assert process.popen.wait(90) == 1
    assert (crashes(process), starts_of(process, "good")) == ([("bad", "crash", "bad.py", 5)], 2)
    assert 17 <= process.output().count("alive") <= 21


def test_a_host_that_the_system_would_not_start_is_tried_again(rig):
    program = """if True:
        import os, runpy, subprocess
        refusals, start = [OSError("no memory")] * 2 * ("HARDPOINT_SUPERVISOR" not in os.environ), subprocess.Popen.__init__
        def refuse_twice(*args, **options):
            if refusals:
                raise refusals.pop()
            start(*args, **options)
        subprocess.Popen.__init__ = refuse_twice
        runpy.run_module("hardpoint", run_name="__main__")"""
    with Process(rig.folder, rig.folder, "--fast", "--for", 1, program=[sys.executable, "-c", program]) as process:
        assert (process.popen.wait(60), "Stopped at 00:01.00" in process.output()) == (0, True)


def test_events_that_set_each_other_off_for_ever_are_a_freeze(rig):
    bad(rig, """
        import functools, itertools  # so that no line of the mod's is in the chain, to take the blame
        events = hp._kernel.events
        again = functools.partial(next, map(events.queue.append, itertools.repeat(("bad.again", "host", {}, True))))
        hp.after(0.1, lambda: (events.listen(again), again()))
    """)  # fmt: skip
    result = hardpoint("run", rig.folder, "--fast", "--for", 1)
    assert (result.returncode, "the host stood still" in result.stdout) == (1, True)


def test_a_crash_that_no_mod_caused_is_tried_five_times(rig):
    with live(rig) as process:
        for count in range(1, 7):
            wait_for(lambda count=count: starts_of(process, "good") == count, seconds=60)
            # A host that is killed while it starts leaves the crash before it to be told again.
            process.wait_for("log", text="alive", count=[each["data"]["text"] for each in process.events("log")].count("alive") + 1)  # fmt: skip
            process.kill_host()
        assert process.popen.wait(60) == 1
    assert (crashes(process), process.output().count("the host was killed")) == ([], 6)
    assert "5 new starts have ended too" in process.output()


@linux
@pytest.mark.parametrize("send", [os.kill, getattr(os, "killpg", None)], ids=["the supervisor", "both"])
@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGKILL"])
def test_a_signal_ends_a_frozen_run_and_leaves_no_process(rig, name, send):
    bad(rig, f"hp.after(1, lambda: hp.log('freezing')); hp.after(1.5, lambda: {FREEZE})")
    with live(rig, "--set", "console.port=0") as process:
        process.wait_for("log", text="freezing")
        time.sleep(1)
        process.note_family()
        send(process.popen.pid, getattr(signal, name))
        process.wait_until_gone()
    assert (starts_of(process, "good"), len(crashes(process))) == (1, name != "SIGKILL")


@pytest.mark.parametrize(
    ("body", "limit"),
    [
        ("ctypes.PyDLL(None).sleep(10) if os.name == 'posix' else time.sleep(10)", "start_seconds=15"),
        ("hp.after(0.1, lambda: time.sleep(10))", "frame_ms=15000"),
        (
            "hp._kernel.events.listen(lambda _: time.sleep(0.1)); hp.after(0.1, lambda: [*map(hp.log, 'x' * 100)])",
            "frame_ms=3000",
        ),
    ],
    ids=["a slow start", "a long handler", "a slow terminal"],
)
def test_what_is_within_its_limit_is_no_freeze(rig, body, limit):
    bad(rig, body)
    rig.mod("next.py", IMPORTS + on_start("hp.after(0.1, lambda: time.sleep(1))"))
    limits = "--set", f"host.limits.{limit}", "--set", "host.mod_limits.next.frame_ms=3000"
    assert hardpoint("run", rig.folder, "--fast", "--for", 1, *limits).returncode == 0


@linux
def test_a_stop_waits_for_a_handler_that_is_within_its_limit(rig):
    bad(rig, "hp.on('stop', lambda: (time.sleep(4), hp.log('done')))")
    with live(rig, "--set", "host.limits.frame_ms=10000") as process:
        process.wait_for("log", text="alive")
        process.popen.terminate()
        assert (process.popen.wait(60), "done" in process.output()) == (0, True)


@linux
def test_neither_an_old_memory_error_nor_a_mods_fork_spoils_a_restart(rig):
    bad(rig, """
        pool = __import__("concurrent.futures").futures.ProcessPoolExecutor(1, __import__("multiprocessing").get_context("fork"))
        hp.own(pool.shutdown), pool.submit(abs, 1), hp.after(0.1, lambda: bytearray(10**15))
    """)  # fmt: skip
    with live(rig) as process:
        process.wait_for("log", text="alive")
        process.kill_host()
        process.wait_for("mod_started", mod="bad", count=2)
    assert "the host was killed, so" in process.output()


def test_a_restart_that_meets_a_broken_mission_is_tried_again(rig):
    with live(rig) as process:
        process.wait_for("log", text="alive")
        sound = (rig.folder / "mission.toml").read_text()
        rig.write("mission.toml", "[world")
        process.kill_host()
        wait_for(lambda: "error: " in process.output(), seconds=60)
        rig.write("mission.toml", sound)
        wait_for(lambda: "the host was killed, so" in process.output(), seconds=60)


@linux
def test_a_debuggers_pause_is_no_freeze(rig):
    """pdb in the host's own code, where no limit applies; and the whole process stopped, as gdb does."""
    rig.mod("good.lua", HEALTHY)
    bad(rig, "hp._kernel.posted.append(__import__('hardpoint.core.runner').core.runner.Task(hp._kernel.host, breakpoint))")  # fmt: skip
    with (
        Process(rig.folder, rig.folder, stdin=subprocess.PIPE) as paused,
        Process(rig.folder, rig.folder, "--set", "mission.disabled=['bad']", name="other") as stopped,
    ):
        stopped.wait_for("log", text="alive")
        stopped.host().suspend()
        time.sleep(11)
        stopped.host().resume()
        with paused.popen.stdin as keys:
            keys.write(b"continue\n")
        for process in (paused, stopped):
            process.wait_for("log", text="alive", count=len(process.events("log")) + 2)
            assert "crash" not in process.output()


@linux
def test_a_fast_run_whose_reader_has_paused_is_no_freeze(rig):
    rig.mod("a.lua", 'hp.every(0.05, function() hp.log(("x"):rep(5000)) end)')
    command = [*COMMAND, "run", rig.folder, "--fast", "--for", "20", "--events", "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        time.sleep(12)
        assert (process.stdout.read().count(b'xxxx"'), process.wait()) == (400, 0)


@linux
def test_systemd_hears_from_the_supervisor_which_imports_no_plugin(rig, tmp_path_factory):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := str(tmp_path_factory.mktemp("n") / "s"))
        systemd.settimeout(20)
        with live(rig, env=os.environ | {"NOTIFY_SOCKET": address}) as process:
            process.wait_for("log", text="alive")
            assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
            libraries = [str(each.memory_maps()) for each in (psutil.Process(process.popen.pid), process.host())]
    assert ["msgspec" in each for each in libraries] == [False, True]


def test_ctl_finds_the_host_that_follows_a_killed_one_with_the_same_token(rig):
    settings = "--set", f"console.port={free_port()}", "--set", "console.token=a-lasting-token-for-tests"
    for _ in range(2):
        with Process(rig.folder, rig.folder, *settings) as process:
            wait_for(lambda: "#token=" in process.output(), seconds=60)
            assert hardpoint("ctl", "status").returncode == 0
