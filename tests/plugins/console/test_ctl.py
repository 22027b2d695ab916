import json
import os
import re

from click.testing import CliRunner

from hardpoint.cli.group import main
from hardpoint_plugins.console.ctl import remote
from support import Process, hardpoint, wait_for


def test_ctl_finds_the_host_and_does_what_the_page_does(rig):
    rig.mod("m.lua", r'hp.state.n = 41; hp.log("hello \27[2J Жук")')
    with Process(rig.folder, rig.folder, "--set", "console.port=0") as process:
        wait_for(lambda: "#token=" in process.output(), seconds=60)

        def ctl(*args):
            return hardpoint("ctl", *args, check=True).stdout

        assert "running" in ctl("status")
        assert ctl("eval", "m", "hp.state.n + 1") == "42\n"
        assert re.search(r"m +disabled +\d+\.\d{3} ", ctl("disable", "m"))  # with no version before the time
        assert json.loads(ctl("--json", "enable", "m"))["mod"]["status"] == "running"
        assert "running" in ctl("reload", "m")
        assert "hello \\x1b[2J" in ctl("logs")
        in_cp1252 = hardpoint("ctl", "logs", env={**os.environ, "PYTHONIOENCODING": "cp1252"}, check=True)
        assert "Жук" in in_cp1252.stdout
        assert "frame_blocking" in ctl("stats")
        refused = hardpoint("ctl", "reload", "n")
        assert (refused.returncode, "there is no mod 'n'" in refused.stderr) == (1, True)
        assert process.output().split("#token=")[1].split()[0] not in json.dumps(process.events())
    gone = hardpoint("ctl", "status")
    assert (gone.returncode, "no host is running" in gone.stderr) == (2, True)


def test_there_is_no_console_when_it_is_switched_off_or_at_full_speed(rig):
    for flag in ("--no-console", "--fast"):
        assert "hand_over" not in hardpoint("run", rig.folder, flag, "--for", 0.1, "--systems").stdout
    assert "console.hand_over" in hardpoint("run", rig.folder, "--for", 0.1, "--systems").stdout


def test_a_host_of_another_version_gets_one_line(monkeypatch):
    monkeypatch.setattr(remote, "_call", lambda *args: (200, {"events": [{"routine": False, "level": "info"}]}))
    result = CliRunner().invoke(main, ["ctl", "logs", "--url", "http://127.0.0.1:1"])
    assert (result.exit_code, result.output.count("\n"), "Upgrade the older one" in result.output) == (2, 1, True)
