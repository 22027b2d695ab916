"""`hp.background` and `hp.wall_time`."""

import time

import pytest

from hardpoint import Host
from hardpoint.check.dry_host import DryHost
from hardpoint.check.plugin_check import Check
from hardpoint.check.problems import Problems
from hardpoint.core import background
from hardpoint.mission.mission import Mission

HEAD = "import asyncio, pathlib, time\nfrom hardpoint import hookimpl\n@hookimpl\ndef on_start(hp):\n"


class Scene:
    def __init__(self, folder):
        self.folder, self.heard = folder, []
        (folder / "mods").mkdir()
        (folder / "mission.toml").touch()

    def write(self, *lines):
        body = "".join(f"    {line}\n" for line in lines).replace("HERE", f"pathlib.Path({str(self.folder)!r})")
        (self.folder / "mods/m.py").write_text(HEAD + body)

    def open(self, **options):
        return Host.open(self.folder, watch=False, persist=False, listeners=[self.heard.append], **options)

    def logs(self):
        return [each.data.text for each in self.heard if each.event == "log"]

    def failures(self):
        return [each.data for each in self.heard if each.event == "mod_failed"]


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path)


def test_dry_results_come_in_order_at_the_next_tick(scene):
    scene.write(
        "async def slow(): await asyncio.sleep(0.05); hp.log('working'); return [1]",
        "for work in slow, lambda: 2, lambda: 1 / 0, object: hp.background(work, lambda *got: hp.log(got))",
    )
    with scene.open(dry=True) as host:
        host.advance(0.05)
    assert scene.logs()[:4] == ["working", "([1], None)", "(2, None)", "(None, 'ZeroDivisionError: division by zero')"]
    assert "background: result " in scene.logs()[4]


def test_an_error_with_no_done_fails_at_its_line(scene):
    scene.write("def work():", "    raise ValueError('no')", "hp.background(work)")
    with scene.open(dry=True) as host:
        host.advance(0.05)
    assert [(each.mod, each.line) for each in scene.failures()] == [("m", 6)]


@pytest.mark.parametrize("dry", [False, True])
@pytest.mark.parametrize("mistake", ["1 / 0", "hp.background(3)", "[hp.background(int) for _ in range(100)]"])
def test_a_failed_start_runs_no_work(scene, dry, mistake):
    scene.write("hp.background((HERE / 'ran').touch)", mistake)
    scene.open(dry=dry).close()
    assert [each.line for each in scene.failures()] == [6]
    assert not (scene.folder / "ran").exists()


def test_check_runs_no_work(scene):
    scene.write("hp.background((HERE / 'ran').touch)", "hp.log('started')")
    host = DryHost(Mission(scene.folder, [], []))
    assert host.rehearse(Check(Problems(""), [], {})) is None
    assert any(each.event == "log" for each in host.heard)
    assert not (scene.folder / "ran").exists()


def test_work_outlives_a_reload_and_its_done_does_not(scene):
    scene.write(
        "def work():",
        "    while not (HERE / 'go').exists(): time.sleep(0.01)",
        "    (HERE / 'ran').touch()",
        "hp.background(work, lambda *_: hp.log('old'))",
    )
    with scene.open() as host:
        scene.write("hp.background(lambda: hp.log('new'), lambda *_: hp.log('done'))")
        host.reload("m")
        (scene.folder / "go").touch()
        for _ in range(1000):
            if "done" not in scene.logs():
                host.run(0.05)
    assert (scene.folder / "ran").exists()
    assert (scene.logs(), scene.failures()) == (["new", "done"], [])


def test_a_stop_gives_up_on_work_and_says_so(scene, monkeypatch):
    monkeypatch.setattr(background, "STOP_SECONDS", 0.05)
    scene.write("hp.background(lambda: time.sleep(3))")
    scene.open().close()
    assert scene.logs() == ["m's background work did not end within 0.05 s of the stop."]


def test_wall_time_is_fixed_when_dry(scene):
    scene.write("hp.after(2, lambda: hp.log(int(hp.wall_time())))")
    (scene.folder / "mods/n.lua").write_text('local hp = require("hardpoint") hp.log(math.floor(hp.wall_time()))')
    with scene.open(dry=True) as host:
        host.advance(2)
    assert scene.logs() == ["1735689600", "1735689602"]


def test_wall_time_is_read_once_a_frame(scene):
    scene.write("hp.every(0.05, lambda: (hp.log(hp.wall_time()), hp.log(hp.wall_time())))")
    began = time.time()
    with scene.open() as host:
        host.run(0.1)
    first, again, second, _ = map(float, scene.logs())
    assert began <= first == again < second <= time.time()


def test_lua_is_told_that_background_is_for_python(scene):
    (scene.folder / "mods/n.lua").write_text('local hp = require("hardpoint")\nhp.background(print)')
    scene.open(dry=True).close()
    assert [(each.line, "Python mods only" in each.message) for each in scene.failures()] == [(2, True)]
