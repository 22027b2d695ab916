"""A full journal is followed by another, which plays by itself."""

import time

import pytest

from hardpoint import Host
from support import hardpoint, unit

NOISY = """
hp.every(0.15, function()
  local noise = {}
  for i = 1, 300 do noise[i] = hp.random() end
  hp.state.n = (hp.state.n or 0) + 1
  hp.emit("m.noise", { n = hp.state.n, noise = noise, x = hp.use("world").unit("Truck").position.x })
end)
hp.after(1, function() hp.use("world").set_flag("alarm", 1) end)
hp.after(59, function() error("late failure") end)
"""
STORY = [{"name": "Early", "at": 2, "message": "Early"}, {"name": "Late", "at": 58, "when": {"flag": "alarm"}}]


@pytest.fixture(autouse=True)
def _quick_writer(monkeypatch):
    monkeypatch.setattr("hardpoint.journal.writer.WAKE_SECONDS", 0.005)
    monkeypatch.setattr("hardpoint.journal.writer.FLUSH_SECONDS", 0.005)


def record(rig, source):
    rig.mod("m.lua", source)
    settings = {"journal.file": "night.journal", "journal.keep_mib": 0.3, "milestones.entries": STORY}
    with rig.open([unit("Truck", route=[{"x": 9000, "z": 0}])], settings) as host:
        for second in range(60):
            host.advance(1)
            time.sleep(0.03 * (second < 55))
    return sorted(rig.folder.glob("*.journal"))


def test_the_newest_has_the_late_failure_and_each_plays_as_it_was_recorded(rig):
    journals = record(rig, NOISY)
    assert ([each.name for each in journals], sum(each.stat().st_size for each in journals) < 0.4 * 2**20) == (["night-1.journal", "night.journal"], True)  # fmt: skip
    for journal, failures in zip(journals, (0, 1), strict=True):
        with Host.open(journal) as host:
            assert host.now() > 10
            host.advance(60)
        assert (host.replay.difference, host.failures) == (None, failures)
        assert any("goes on in the next journal" in each for each in host.replay.notes) == (not failures)


def test_a_failure_that_rests_on_what_a_reload_loses_is_still_shown(rig):
    counted = 'local n = 0; hp.every(1, function() n = n + 1; assert(n ~= 59, "counted out") end)'
    result = hardpoint("replay", record(rig, NOISY.replace('error("late failure")', "") + counted)[-1])
    assert "The run had this failure, and the replay did not" in result.stdout
    assert "counted out" in result.stdout


def test_a_secret_in_a_mods_state_is_not_in_the_next_journal(rig):
    rig.write("mission.toml", '[m]\ntoken = "SuperSecretValue9731xyz"')
    newest = record(rig, NOISY + 'for i = 1, 3000 do hp.state[i] = "Super" .. i end; hp.state.t = hp.settings.token')[
        -1
    ]
    with Host.open(newest) as host:
        assert "SuperSecret" not in host.state("m")["t"]
