"""The plugin's choices, apart from the recorder: only a header is written."""

import shlex

import pytest

from hardpoint import Admin, MissionError, PluginHandle, hookimpl
from hardpoint.journal.reader import Reader


class Live:
    @hookimpl
    def on_start(self, hp: PluginHandle):
        hp.admin.needs_real_time("a game")


@pytest.fixture
def start(rig, monkeypatch):
    writers = []
    monkeypatch.setattr(Admin, "record", lambda self, make: writers.append(make({"a": 1})), raising=False)

    def start(settings, live=True, **options):
        plugins = {"a_game": Live} if live else {}
        rig.open(settings={"console.enabled": False} | settings, plugins=plugins, **options)
        return writers

    yield start
    for each in writers:
        each.close()


@pytest.mark.parametrize(
    ("live", "real_time", "auto"), [(True, True, True), (False, True, True), (True, False, True), (True, True, False)]
)
def test_only_a_live_run_in_real_time_is_recorded_unasked(start, live, real_time, auto):
    writers = start({"journal.auto": auto}, live, real_time=real_time)
    assert [each.path.parent.name for each in writers] == ["journals"] * (live and real_time and auto)


def test_a_failure_tells_the_command_that_replays_it(rig, start):
    rig.mod("m.lua", 'require("hardpoint").every(1.5, function() error("no") end)')
    (writer,) = start({"journal.file": "it's night.journal"}, tell=(told := []).append)
    rig.host.advance(4)
    (line,) = told
    assert shlex.split(line.partition(": ")[2]) == ["hardpoint", "replay", str(writer.path), "--for", "2"]
    writer.close()
    assert Reader(writer.path).header == {"a": 1}


def test_a_file_that_cannot_be_written_is_refused(start):
    with pytest.raises(MissionError, match=r"journal\.file .*cannot be written"):
        start({"journal.file": "missing/a.journal"})
