"""What a run writes, when its files, pipes and terminal misbehave."""

import contextlib
import logging
import os
import re
import signal
import subprocess
import sys
import threading
import time
import zipfile

import pytest

from hardpoint.cli import run_log
from hardpoint.system.hangup import Hangup
from ports import free_port
from support import COMMAND, hardpoint, on_start, wait_for

pytestmark = pytest.mark.slow
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs POSIX signals, a FIFO, /dev/full or sh")
UP = 'hp.after(0.5, function() hp.log("up") end); hp.on("stop", function() hp.log("goodbye") end)'
FLOOD = 'hp.every(0.05, lambda: [print("x" * 99_999) for _ in range(5)])\nhp.after(2, lambda: hp.log("alive"))'
SPY_ON_STACK_DUMPS = """
import faulthandler, signal
stacks, later = open("stacks", "w"), faulthandler.dump_traceback_later
faulthandler.register(signal.SIGTTIN, stacks)
faulthandler.dump_traceback_later = lambda seconds, file: later(seconds, file=stacks)
"""
AS_WINDOWS_SENDS = """
import ctypes
def send(event):
    kernel32 = ctypes.windll.kernel32
    kernel32.CreateThread(None, 0, ctypes.windll.kernelbase.CtrlRoutine, ctypes.c_void_p(event), 0, None)
"""
FILES = ("--events", "e.jsonl", "--record", "r.zip.acmi")


@contextlib.contextmanager
def started(rig, *args, before=(), **options):
    command = [*before, *COMMAND, "run", ".", *map(str, args)]
    with (rig.folder / "out").open("w") as out, (rig.folder / "err").open("w") as err:
        process = subprocess.Popen(command, cwd=rig.folder, **{"stdout": out, "stderr": err, **options})
    with process:
        try:
            yield process
        finally:
            process.kill()


def text(rig, name=".hardpoint/logs/hardpoint.log"):
    return path.read_text("utf-8") if (path := rig.folder / name).exists() else ""


def run(rig, *args):
    return hardpoint("run", ".", "--no-console", *args, cwd=rig.folder)


@pytest.mark.parametrize(
    ("persist", "second"),
    [
        ("false", FILES),
        ("false", ("--events", "old.jsonl", "--record", "r.zip.acmi")),
        ("true", ("--events", "new.jsonl", "--record", "old.acmi")),
    ],
)
def test_a_refused_run_changes_nothing(rig, persist, second):
    rig.write("mods/a/mod.toml", f"persist = {persist}")
    rig.mod("a/main.lua", UP)
    rig.write("old.jsonl", "kept"), rig.write("old.acmi", "kept")
    with started(rig, "--no-console", *FILES):
        wait_for(lambda: '"up"' in text(rig, "e.jsonl") and "a  up" in text(rig))
        before = sorted(rig.folder.iterdir()), text(rig, "e.jsonl"), text(rig)
        refused = run(rig, "--for", 0.1, *second)
        assert (refused.returncode, "another running host" in refused.stderr) == (2, True)
        assert (sorted(rig.folder.iterdir()), text(rig, "e.jsonl"), text(rig)) == before
        assert not text(rig, ".hardpoint/logs/hardpoint-2.log")


@pytest.mark.parametrize(
    ("settings", "flags", "folder"),
    [
        ("[host", (), ".hardpoint"),
        ('[host]\ndata_dir = "data"', ("--mods", "missing"), "data"),
        ("", ("--events", "missing/e.jsonl"), ".hardpoint"),
    ],
)
def test_a_start_that_fails_logs_why(rig, settings, flags, folder):
    rig.write("mission.toml", settings)
    result = run(rig, "--for", 0.1, *flags)
    assert result.returncode == 2
    why = result.stderr.splitlines()[0].removeprefix("error: ")
    assert f"ERROR   The mission cannot run: {why}" in text(rig, f"{folder}/logs/hardpoint.log")


def test_a_live_run_that_cannot_be_recorded_says_so_in_the_log(rig):
    rig.write(".hardpoint/journals", "a file, in the folder's place")
    rig.write("mission.toml", f'[world]\nsource = "bridge://127.0.0.1:{free_port()}"\n[bridge]\nsecret = "{"s" * 32}"')
    run(rig, "--for", 0.1)
    assert "WARNING this run is not recorded" in text(rig)


def test_runs_that_share_no_file_go_side_by_side_and_a_crash_leaves_its_events(rig):
    rig.mod("a.lua", UP)
    with started(rig, "--no-console", *FILES):
        wait_for(lambda: '"up"' in text(rig, "e.jsonl") and "a  up" in text(rig))
        assert run(rig, "--for", 0.2, "--events", "other.jsonl").returncode == 0
    assert "goodbye" in text(rig, ".hardpoint/logs/hardpoint-2.log")
    evidence = text(rig, "e.jsonl")
    assert "e-1.jsonl" in run(rig, "--fast", "--for", 1, *FILES).stdout
    assert text(rig, "e-1.jsonl") == evidence
    assert "goodbye" in text(rig, "e.jsonl")


def test_a_pipe_that_nobody_reads_holds_no_frame(rig):
    rig.mod("a.py", on_start(FLOOD))
    with started(rig, "--no-console", "--speed", 4, "--for", 2.5, stdout=subprocess.PIPE) as process:
        assert process.wait(30) == 0
    assert "alive" in text(rig)
    for told in (text(rig), text(rig, "err")):
        assert int(re.search(r"(\d+) line\(s\) dropped in all", told)[1]) >= 245


@linux
def test_a_recording_that_stalls_holds_no_frame(rig):
    rig.mod("a.lua", 'hp.every(0.05, function() hp.use("ui").message(string.rep("x", 400)) end)')
    os.mkfifo(rig.folder / "r.acmi")
    reader = os.open(rig.folder / "r.acmi", os.O_RDONLY | os.O_NONBLOCK)
    result = run(rig, "--speed", 100, "--for", 20, "--record", "r.acmi")
    os.close(reader)
    assert "the recording has stopped" in result.stdout
    assert "Stopped at 00:20.00" in result.stdout


def test_a_fast_run_waits_for_its_reader(rig):
    rig.mod("a.py", on_start(FLOOD))
    with started(rig, "--fast", "--for", 2, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        time.sleep(0.5)
        assert process.stdout.read().count(b"x" * 99_999 + os.linesep.encode()) == 200
    assert not (rig.folder / ".hardpoint").exists()


@linux
@pytest.mark.parametrize("pace", [("--fast",), ("--speed", 100)])
def test_a_full_disk_fails_no_mod_and_is_counted(rig, pace):
    rig.mod("a.py", on_start('hp.every(0.05, lambda: print("x", flush=True))'))
    with open("/dev/full", "w") as full, started(rig, "--no-console", *pace, "--for", 5, stdout=full) as process:  # noqa: PTH123
        assert process.wait(30) == 0
    assert "No space left on device. 103 line(s) dropped in all" in text(rig, "err")


@linux
def test_a_hangup_stops_cleanly_and_the_log_is_dated_and_has_no_token(rig):
    rig.mod("a.lua", UP)
    with started(rig, *FILES, "--set", "console.port=0", before=("env", "--default-signal=HUP")) as process:
        token = wait_for(lambda: re.search(r"token=(\S+)", text(rig, "out")))[1]
        process.send_signal(signal.SIGHUP)
        process.send_signal(signal.SIGHUP)
        assert process.wait(20) == 0
    assert zipfile.ZipFile(rig.folder / "r.zip.acmi").read("recording.txt.acmi")
    assert re.search(r"(?m)^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\S+ INFO .* a  goodbye$", text(rig))
    assert token not in text(rig)


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' console events")
@pytest.mark.parametrize("event", [0, 1, 2], ids=["Ctrl-C", "Ctrl-Break", "the window closes"])
def test_a_console_event_stops_the_run_cleanly(rig, event):
    rig.mod("a.lua", UP)
    rig.mod("sender.py", AS_WINDOWS_SENDS + on_start(f"hp.after(0.1, lambda: send({event}))"))
    with started(rig, "--no-console", *FILES) as process:
        process.wait(60)
    assert ("goodbye" in text(rig), "Stopped at" in text(rig, "out"), text(rig, "err")) == (True, True, "")
    assert zipfile.ZipFile(rig.folder / "r.zip.acmi").read("recording.txt.acmi")


def test_a_closing_window_is_held_until_the_run_has_stopped():
    stopped = threading.Event()
    with Hangup().heard() as hangup:
        hangup.stops(stopped.set)
        assert not hangup.console_event(0)
        windows = threading.Thread(target=hangup.console_event, args=(2,))
        windows.start()
        assert stopped.wait(5)
        assert windows.is_alive()
    windows.join(5)
    assert not windows.is_alive()


@linux
def test_a_suspension_gives_one_line_and_no_stack_is_walked(rig):
    """Walking the stacks of threads that are running again can crash the process."""
    rig.mod("a.lua", UP)
    rig.mod("spy.py", SPY_ON_STACK_DUMPS)
    with started(rig, "--no-console", start_new_session=True) as process:  # for the reason in support.Process
        wait_for(lambda: "a  up" in text(rig))
        os.killpg(process.pid, signal.SIGSTOP)
        time.sleep(9)
        os.killpg(process.pid, signal.SIGCONT)
        wait_for(lambda: "stood still" in text(rig))
        process.terminate()
        assert process.wait(20) == 0
    assert len(text(rig, "err").splitlines()) == 1
    assert text(rig, "stacks") == ""


@linux
def test_a_call_that_freezes_the_process_is_still_named(rig):
    rig.mod("a.py", "import ctypes, signal\n" + on_start(
        "hp.after(0.2, lambda: (signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals()),"
        " ctypes.PyDLL(None).sleep(30)))"
    ))  # fmt: skip
    with started(rig, "--no-console"):
        assert "a.py:5: a froze the host" in wait_for(lambda: "a.py" in text(rig) and text(rig))


@linux
def test_events_to_a_closed_standard_output(rig):
    with started(rig, "--events", "-", before=("sh", "-c", 'exec "$@" >&-', "sh")) as process:
        assert process.wait(20) == 2
    (line,) = text(rig, "err").splitlines()
    assert "standard output is closed" in line


def test_any_command_writes_a_file_as_utf_8_whatever_the_code_page(tmp_path):
    result = hardpoint("new", "mod", tmp_path / "Жук/m", env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert result.returncode == 0
    assert "Жук" in result.stdout


def test_the_log_keeps_within_its_size_and_hides_secrets(tmp_path, monkeypatch):
    monkeypatch.setattr(run_log, "FILE_BYTES", 100_000)
    log = run_log.RunLog(pytest.fail)
    log.begin(tmp_path)
    for _ in range(60):
        log.write(logging.INFO, "Ж" * 20_000)
    log.write(logging.INFO, "100% nats://me:hunter2@localhost/#token=hunter2")
    log.close()
    sizes = [each.stat().st_size for each in tmp_path.glob("hardpoint.log*")]
    assert (len(sizes), max(sizes) <= 100_000) == (5, True)
    assert (tmp_path / "hardpoint.log").read_text("utf-8").endswith("100% nats://***@localhost/#token=***\n")


@pytest.mark.parametrize("viewed", ["hardpoint.log", "hardpoint.log.1"])
def test_a_viewer_that_holds_a_log_open_costs_no_line(tmp_path, monkeypatch, viewed):
    monkeypatch.setattr(run_log, "FILE_BYTES", 100_000)
    (tmp_path / "hardpoint.log").write_text("earlier\n" * 7000)
    (tmp_path / "hardpoint.log.1").write_text("older\n")
    (tmp_path / "hardpoint.log.2").write_text("oldest\n")
    with (tmp_path / viewed).open():
        log = run_log.RunLog(pytest.fail)
        log.begin(tmp_path)
        for _ in range(10):
            log.write(logging.INFO, "new")
        log.close()
    kept = "".join(each.read_text() for each in tmp_path.glob("hardpoint.log*"))
    assert [kept.count(word) for word in ("oldest", "older", "earlier", "new")] == [1, 1, 7000, 10]


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_first_signal_does_not_cut_short_a_stop_that_has_begun(rig, name):
    rig.mod("late.py", f"import signal\n@hookimpl\ndef on_stop(hp):\n    signal.raise_signal(signal.{name})")
    result = hardpoint("run", rig.folder, "--fast", "--for", 1, "--no-console")
    assert (result.returncode, "Stopped at" in result.stdout) == (0, True), result.stdout + result.stderr
