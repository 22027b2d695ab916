"""A suspended host, and a twin at full speed, among real processes on a real NATS server."""

import signal
import time

import pytest

from hardpoint_plugins.net.inboxes import Inboxes
from peers import SHIP, NatsServer
from support import Process, wait_for


def start(rig, server, id, *flags, name=None):
    settings = [part for each in (SHIP, f"net.url={server.url}", f"net.id={id}") for part in ("--set", each)]
    return Process(rig.folder, rig.folder, *settings, *flags, name=name or f"peer{id}")


def test_a_backlog_is_dropped_if_stale_and_otherwise_spread_out_in_order():
    inboxes = Inboxes(0.05)
    for number in range(100):
        inboxes.put(2, bytes([number]), number * 0.05)
    frames = [inboxes.take(5.025) for _ in range(30)]
    assert inboxes.stale == 40
    assert [packet[0] for frame in frames for _, packet in frame] == list(range(40, 100))
    assert max(map(len, frames)) <= 3


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs SIGSTOP")
def test_a_suspended_host_drops_what_is_stale(rig):
    rig.mod(
        "a.lua",
        """
        local net, lasers = hp.use("net"), hp.use("designations")
        if hp.use("commander").me() == 2 then
          hp.every(0.05, function() for _ = 1, 5 do net.broadcast("a.beat") end end)
          hp.on("a.soon", function()
            hp.after(2, function()
              lasers.lase("brief", 1688, "Ship")
              hp.after(1, function() lasers.remove("brief") end)
            end)
          end)
        else
          local beats = 0
          hp.on("a.beat", function()
            beats = beats + 1
            if beats == 20 then net.broadcast("a.soon") end
          end)
          hp.every(0.5, function() hp.emit("a.stats", { stale = (net.stats().dropped.stale or 0) > 100 }) end)
        end
        """,
    )
    with NatsServer() as server, start(rig, server, 1) as ours, start(rig, server, 2) as other:
        other.wait_for("a.soon")
        ours.host().suspend()
        time.sleep(8)
        before = len(ours.events("a.beat"))
        ours.host().resume()
        ours.wait_for("a.stats", stale=True)
        ours.wait_for("a.beat", count=before + 100)
        times = [each["t"] for each in ours.events("a.beat")[before:]]
        assert max(map(times.count, times)) <= 50
        assert other.events("designation_removed")
        assert (ours.events("designation_published"), ours.events("mod_failed")) == ([], [])


def test_a_fast_twin_is_never_heard_and_is_warned(rig):
    rig.mod(
        "a.lua",
        """
        hp.use("milestones").define({ { name = "first", at = 0 }, { name = "far", at = 500 } })
        hp.every(0.2, function() hp.use("net").broadcast("a.beat", { from = hp.use("commander").me() }) end)
        """,
    )
    with NatsServer() as server, start(rig, server, 1) as one, start(rig, server, 2) as two:
        one.wait_for("a.beat", count=10, **{"from": 2})
        with start(rig, server, 2, "--fast", "--for", "600", name="twin") as twin:
            twin.popen.wait(60)
        assert (twin.popen.returncode, "cannot hurry the server in net.url" in twin.output()) == (2, True)
        heard = len(one.events("a.beat"))
        wait_for(lambda: len(one.events("a.beat")) > heard + 10)
        for peer in (one, two):
            assert [each["data"]["name"] for each in peer.events("milestone_reached")] == ["first"]
            assert peer.events("peer_left") == []
