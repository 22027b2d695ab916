"""What a new user does first, through the real program. CI runs these on Windows too."""

import json
import re
import shutil
import urllib.request

import pytest

from support import ROOT, Process, hardpoint, wait_for

COUNTER = 'local hp = require("hardpoint")\nhp.state.runs = (hp.state.runs or 0) + 1\nhp.log("run " .. hp.state.runs)\n'


@pytest.fixture
def folder(tmp_path):
    """With a space, and letters from outside the Western code page, as many users' folders have."""
    (folder := tmp_path / "Saved Games Жук").mkdir()
    return folder


@pytest.fixture
def demo(folder):
    for part in ("examples/convoy", "mods"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns(".hardpoint"))
    return folder / "examples/convoy"


def fetch(url, **headers):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(urllib.request.Request(url, headers=headers), timeout=60) as response:
        return response.headers.get_content_type(), response.read().decode()


def test_the_demo_tells_its_story_and_its_journal_replays_the_same(demo, folder):
    played = hardpoint("run", demo, "--fast", "--for", 60, "--journal", folder / "demo.hpj")
    replayed = hardpoint("replay", folder / "demo.hpj", "--diff")
    for result in (played, replayed):
        assert (result.returncode, result.stderr) == (0, ""), result.stdout
        assert "Convoy 1 is stopped" in result.stdout


def test_the_running_demo_reloads_saves_and_answers_the_console_and_ctl(demo, folder):
    with Process(folder, demo, "--set", "console.port=0") as process:
        url, token = wait_for(lambda: re.search(r"(\S+)/#token=(\S+)\n", process.output()), seconds=120).groups()

        for mod, file, comment in (("jtac", "main.lua", b"--"), ("seeker", "main.py", b"#")):
            path = folder / "mods" / mod / file
            path.write_bytes(path.read_bytes() + b"\r\n" + comment + b" saved in Notepad\r\n")
            process.wait_for("mod_reloaded", mod=mod)

        kind, page = fetch(url)
        script = re.search(r'<script[^>]* src="/?([^"]+)"', page)[1]
        assert (kind, fetch(f"{url}/{script}")[0]) == ("text/html", "text/javascript")
        assert "jtac" in fetch(f"{url}/api/status", Authorization=f"Bearer {token}")[1]

        assert hardpoint("ctl", "eval", "jtac", "6 * 7", check=True).stdout == "42\n"
        assert (
            json.loads(hardpoint("ctl", "disable", "jtac", "--json", check=True).stdout)["mod"]["status"] == "disabled"
        )
        assert process.events("mod_failed") == []
    assert "no host is running" in hardpoint("ctl", "status").stderr


def test_a_second_host_is_refused_and_a_killed_one_leaves_its_state_and_its_log(folder):
    (mod := folder / "mods/counter").mkdir(parents=True)
    (folder / "mission.toml").write_text("[host]\nsave_interval = 0.1\n")
    (mod / "mod.toml").write_text("persist = true")
    (mod / "main.lua").write_text(COUNTER)
    with Process(folder, folder) as process:
        process.wait_for("log", text="run 1")
        wait_for(lambda: '"runs": 1' in hardpoint("state", "show", "counter", cwd=folder).stdout, seconds=60)
        refused = hardpoint("run", folder, "--no-console", "--for", 0.1)
        assert (refused.returncode, "in use by another running host" in refused.stderr) == (2, True)
    assert "run 2" in hardpoint("run", folder, "--no-console", "--for", 0.1, check=True).stdout
    assert re.findall(r"run \d", (folder / ".hardpoint/logs/hardpoint.log").read_text("utf-8")) == ["run 1", "run 2"]


def test_a_new_mission_passes_its_check_and_its_tests(folder):
    for args in (
        ("new", "mission", "first", "--with", "jtac", "--with", "seeker"),
        ("check", "first"),
        ("test", "first"),
    ):
        result = hardpoint(*args, cwd=folder)
        assert result.returncode == 0, result.stdout + result.stderr
