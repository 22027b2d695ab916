"""A Python mod's threads and interrupts, and what a failure says was being handled."""

import signal
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from hardpoint.core import turns
from support import Process, hardpoint, on_start, unit, wait_for

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs a thread's processor clock")
PATIENT = {"host.limits.frame_ms": 10_000}
LINGERS = "Thread(target=time.sleep, args=[600]).start()\nhp.after(0.1, lambda: hp.log('up'))"


def write(rig, body, name="a"):
    """The body's first line is line 5."""
    rig.mod(f"{name}.py", "import signal, sys, time; from threading import Thread\n" + on_start(body))


@pytest.mark.parametrize("command", [("run", "--fast", "--for", 1), ("check",)])
def test_a_thread_does_not_keep_a_command_alive(rig, command):
    write(rig, LINGERS)
    result = hardpoint(command[0], rig.folder, *command[1:])
    assert result.returncode == 0
    assert "a.py:5: a thread that a started" in result.stderr


@posix
def test_a_thread_does_not_outlast_sigterm(rig):
    write(rig, LINGERS)
    with Process(rig.folder, rig.folder) as process:
        process.wait_for("log", text="up")
        process.popen.terminate()
        assert process.popen.wait(20) == 0
        assert "a thread that a started" in process.output()


def test_a_threads_call_waits_for_another_mods_handler_and_runs_as_its_own_mod(rig):
    write(rig, "hp.provide('who', {'asks': lambda: hp.caller()})\nhp.after(0, lambda: (time.sleep(0.3), hp.log('b')))")
    write(rig, "Thread(target=lambda: (time.sleep(0.15), hp.log(hp.use('who').asks()))).start()", "c")
    rig.open(settings=PATIENT)
    rig.until(lambda: len(rig.logs()) == 2)
    assert rig.logs() == ["b", "c"]


def test_a_handler_can_join_threads_that_call_the_host(rig):
    write(
        rig,
        """
        seen = []
        def work():
            for _ in range(100):
                seen.extend(hp.use("world").units())
                hp.after(1, print).cancel()
        def both():
            threads = [Thread(target=work) for _ in range(3)]
            for each in threads: each.start()
            work()
            for each in threads: each.join()
            hp.log(len(seen))
        both()
        hp.after(0, both)
        hp.on("stop", both)
        """,
    )
    with rig.open([unit("T")], PATIENT) as host:
        host.advance(2)
    assert (rig.logs(), rig.failures()) == (["400", "800", "1200"], [])


@pytest.mark.parametrize("target", ["lambda: 1 / 0", "int, args=['x']"])
def test_a_thread_that_raises_is_its_mods_failure(rig, target):
    write(rig, f"Thread(name='poll', target={target}).start()")
    rig.open()
    (failure,) = rig.until(rig.failures)
    assert (failure.mod, failure.line, failure.handling) == ("a", 5, "the thread 'poll'")


def test_a_thread_that_raises_as_the_host_closes_is_seen(rig):
    write(rig, "t = Thread(target=lambda: 1 / 0)\nhp.on('stop', lambda: (t.start(), t.join()))")
    result = hardpoint("run", rig.folder, "--fast", "--for", 1)
    assert "ZeroDivisionError" in result.stdout + result.stderr


def test_a_loop_in_a_library_named_like_the_host_is_stopped(rig):
    library = f"{Path(turns.__file__).parent.parent}_extras/spin.py"
    spin = "end = time.time() + 5\nwhile time.time() < end: pass\nprint('ran out')"
    write(rig, f"hp.after(0, lambda: exec(compile({spin!r}, {library!r}, 'exec'), {{'time': time}}))")
    result = hardpoint("run", rig.folder, "--fast", "--for", 1)
    assert "frame_ms" in result.stdout + result.stderr
    assert "ran out" not in result.stdout


@posix
@pytest.mark.parametrize("call", ["hp.after(0.1, f)", "hp.provide('s', {'f': f}); hp.after(0.1, hp.use('s').f)"])
def test_a_suspension_in_the_middle_of_a_handler_is_not_charged(rig, call):
    write(rig, f"def f(): signal.raise_signal(signal.SIGSTOP); hp.after(0.1, lambda: hp.log('on'))\n{call}")
    with Process(rig.folder, rig.folder) as process:
        wait_for(lambda: process.host().status() == psutil.STATUS_STOPPED, seconds=30)
        time.sleep(1)
        process.host().resume()
        wait_for(lambda: process.events("log") or process.events("mod_failed"))
        assert process.events("mod_failed") == []
        process.wait_for("log", text="on")


@pytest.mark.parametrize("error", ["KeyboardInterrupt", "SystemExit"])
@pytest.mark.parametrize("use", ["f()", "hp.after(0, f)", "hp.provide('s', {'f': f}); hp.after(0, hp.use('s').f)"])
def test_raising_an_interrupt_is_only_a_failure(rig, error, use):
    write(rig, f"def f(): raise {error}\n{use}")
    rig.open().advance(1)
    assert "a.py:5" in rig.failure().message


def test_a_real_ctrl_c_in_a_mod_stops_the_host(rig):
    write(rig, "hp.after(0, lambda: signal.raise_signal(signal.SIGINT))")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            rig.open().advance(1)
    finally:
        signal.signal(signal.SIGINT, before)


@linux
def test_time_lost_to_a_thread_that_holds_the_gil_is_not_charged(rig):
    write(
        rig,
        """
        import ctypes
        def hog():
            for _ in range(5):
                ctypes.PyDLL(None).usleep(150_000)
                time.sleep(0.001)
        def wait():
            thread = Thread(target=hog)
            thread.start()
            thread.join()
        hp.after(0, wait)
        """,
    )
    rig.open().advance(1)
    assert rig.failures() == []


@pytest.mark.parametrize(
    ("source", "handling"),
    [
        ('hp.on("a.x", f); hp.emit("a.x")', "the event 'a.x'"),
        ("hp.every(0.5, f)", "the timer every 0.5 s"),
        ("hp.after(0.5, function() while true do end end)", "the timer after 0.5 s"),
        ('hp.system("aim", f)', "the system 'a.aim'"),
        ('ui.menu({ "Tools", "Smoke" }, f); ui.click("Ann", "Tools/Smoke")', "ui.menu('Tools/Smoke')"),
        ('ui.command("score", f); hp.use("picture").say("Ann", "-score")', "ui.command('score')"),
    ],
)
def test_a_failure_says_what_was_being_handled(rig, source, handling):
    rig.mod("a.lua", f'local ui = hp.use("ui"); local function f() error("no") end; {source}')
    rig.open([unit("Hawk", "blue", player="Ann")]).advance(1)
    assert rig.failure().handling == handling
    assert handling in rig.failure().describe()


def test_a_thread_may_log_while_it_holds_a_lock_that_another_mod_waits_for(rig, monkeypatch):
    monkeypatch.setattr(sys, "shared_lock", threading.Lock(), raising=False)
    write(
        rig,
        "def work():\n    time.sleep(0.3); hp.log('held'); sys.shared_lock.release()\nsys.shared_lock.acquire(); Thread(target=work).start()",
    )
    write(rig, "hp.after(0, lambda: hp.log(sys.shared_lock.acquire(timeout=5)))", "b")
    rig.open(settings=PATIENT).advance(0.1)
    assert rig.logs() == ["held", "True"]
