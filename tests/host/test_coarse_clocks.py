"""On Windows, processor time moves in steps of 1/64 s, and so does `time.monotonic` before Python 3.13."""

import time

import pytest

from hardpoint import Host, frames
from hardpoint.core import runner

STEP = 1 / 64


class WindowsTime:
    """Stands in for the `time` module. Only a sleep moves it on."""

    now = 0.0

    def perf_counter(self):
        return self.now

    def monotonic(self):
        return self.now // STEP * STEP

    def sleep(self, seconds):
        self.now += seconds


def test_ticks_are_evenly_spaced(rig, monkeypatch):
    monkeypatch.setattr(frames, "time", clock := WindowsTime())
    monkeypatch.setattr(frames, "perf_counter", clock.perf_counter)
    rig.mod("a.lua", 'hp.every(0.05, function() hp.log("tick") end)')
    ticks = []
    host = Host.open(rig.folder, watch=False, listeners=[lambda e: ticks.append((e.event, clock.now))])
    with host:
        host.run(1)
    assert [when for event, when in ticks if event == "log"] == pytest.approx([n / 20 for n in range(1, 21)])


def test_many_short_handlers_add_up_to_the_limit(rig, monkeypatch):
    monkeypatch.setattr(runner, "thread_time", lambda: time.thread_time() // STEP * STEP)
    monkeypatch.setattr(runner, "CPU_STEP", STEP)
    rig.mod("a.lua", "for _ = 1, 600 do hp.after(0, function() for _ = 1, 2e5 do end end) end")
    rig.open().step(0.05)
    assert "frame_ms" in rig.failure().message
