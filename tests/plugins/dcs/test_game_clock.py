"""Milestones on the stand-in game's clock."""

import contextlib
import sqlite3
import time

import pytest

from support import Process, wait_for

MISSION = """
[[milestones.entries]]
name = "Start"
at = 0.2
message = "Go"

[[milestones.entries]]
name = "Guard down"
when = { unit_dead = "Guard" }
message = "He is down"

[[milestones.entries]]
name = "Late"
at = 500
message = "Late"
"""


def reached(rig):
    return [event.name for event in rig.events("milestone_reached")]


def test_a_pause_holds_milestones_and_a_new_round_arms_them_again(rig, server):
    server.run("paused = true finish_loading()")
    server.spawn("Hawk")
    host = rig.open(settings=server.settings | {"milestones.entries": [{"name": "Start", "at": 0.5, "outcome": "won"}]})
    rig.until(lambda: host.use("world").unit("Hawk"))
    host.advance(5)
    assert (reached(rig), host.use("milestones").time()) == ([], 0)
    server.run("paused = false")
    rig.until(lambda: reached(rig) == ["Start"])
    server.run("paused = true")
    rig.until(lambda: rig.events("dcs_link_changed")[-1].state == "paused")
    held = host.use("milestones").time()
    host.advance(5)
    assert host.use("milestones").time() == pytest.approx(held, abs=0.1)
    server.run("paused = false begin_loading() finish_loading()")
    rig.until(lambda: reached(rig) == ["Start", "Start"])
    assert rig.warnings() == []


@pytest.mark.slow
def test_a_host_with_no_checkpoint_catches_up_and_repeats_no_message(rig, server):
    server.spawn("Guard")
    rig.write("mission.toml", MISSION)
    flags = [f"--set={key}={value}" for key, value in server.settings.items()]

    def heard(process, event):
        return [each["data"] for each in process.events() if each["event"] == event]

    with Process(rig.folder, rig.folder, *flags) as first:
        wait_for(lambda: heard(first, "milestone_reached"), seconds=30)
        server.run('kill("Guard")')
        wait_for(lambda: "He is down" in [each["text"] for each in heard(first, "message")])
        time.sleep(1)  # progress is written off the frame, a moment after the message
        first.popen.kill()
    for file in rig.folder.glob(".hardpoint/state*.sqlite"):  # as 0.2.0 leaves them
        with contextlib.closing(sqlite3.connect(file)) as database, database:
            database.execute("DELETE FROM state WHERE mod = 'host/round'")
    with Process(rig.folder, rig.folder, *flags) as second:
        second.wait_for("milestone_reached", name="Guard down")
        caught_up = [(each["name"], each["catch_up"]) for each in heard(second, "milestone_reached")]
        assert (caught_up, heard(second, "message")) == ([("Start", True), ("Guard down", True)], [])
