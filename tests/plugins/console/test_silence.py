"""A live game that goes quiet. The host's clock for that is moved on, so that no test waits."""

import re
import socket
import time
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from dcs_server import DcsServer
from hardpoint_plugins.bridge import listener
from hardpoint_plugins.console.ctl import output
from hardpoint_plugins.tacview import live, receiver
from hardpoint_plugins.world import source
from ports import free_port
from python_bridge import SECRET, Bridge
from web import Console

GREETING = b"XtraLib.Stream.0\nTacview.RealTimeTelemetry.0\nGame\n\0FileType=text/acmi/tacview\nFileVersion=2.2\n"


@pytest.fixture
def clock(monkeypatch):
    """It stands still, but for what is added to `now`."""
    clock = SimpleNamespace(now=time.monotonic(), monotonic=lambda: clock.now)
    for module in (source, live, listener):
        monkeypatch.setattr(module, "time", clock)
    monkeypatch.setattr("hardpoint_plugins.bridge.protocol.SILENT_SECONDS", 600)
    monkeypatch.setattr("hardpoint_plugins.bridge.session.STALL_SECONDS", 600)
    monkeypatch.setattr(receiver, "HANDSHAKE_SECONDS", 600)
    return clock


def wait_until_reported(console, state, silent_seconds):
    def reported():
        now = console.http("/api/status")[1]["source"]
        return now["state"], now["silent_seconds"]

    console.until(lambda: reported() == (state, silent_seconds))


def problems(console):
    return console.http("/health")[1]["problems"]


def test_a_frozen_feed_shows_on_the_page_and_in_ctl(rig, clock, browser, capsys):
    with socket.create_server(("127.0.0.1", 0)) as game:
        game.settimeout(20)
        address = f"tacview://127.0.0.1:{game.getsockname()[1]}"
        console = Console(rig, [], {"world.source": address})
        with game.accept()[0] as line, browser.new_page() as page:
            line.sendall(GREETING)
            page.goto(f"{console.url}/#token={console.token}")
            header = page.locator("#game")
            console.until(lambda: header.text_content() == "Game running")
            clock.now += 42.5
            console.until(lambda: header.text_content() == "Game silent for 42 s")
            expect(header).to_have_attribute("data-state", "down")
            assert problems(console) == []  # its game may only be paused
            output.status(console.http("/api/status")[1])
            assert f"{address}: running; nothing heard for 42 s" in capsys.readouterr().out

            line.sendall(b"#1\n")  # an empty game still tells the time
            console.until(lambda: header.text_content() == "Game running")


def test_a_feed_that_never_greets_is_named(rig, monkeypatch):
    monkeypatch.setattr(receiver, "HANDSHAKE_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as game:
        rig.open(settings={"world.source": f"tacview://127.0.0.1:{game.getsockname()[1]}"})
        assert rig.until(lambda: "accepts the connection, but does not greet" in " ".join(rig.warnings()))


def test_a_dcs_that_hangs_as_it_loads_is_silent_and_a_paused_one_is_not(rig, clock, tmp_path_factory):
    server = DcsServer(tmp_path_factory.mktemp("game"))
    console = Console(rig, [], server.settings)
    server.start()
    try:
        server.call("finish_loading")
        server.run("paused = true")
        wait_until_reported(console, "paused", None)
        clock.now += 300
        wait_until_reported(console, "paused", None)
        server.call("begin_loading")
        wait_until_reported(console, "loading", None)
        server.run("loading = false")  # so it keeps its connection, and calls no more

        def is_silent():
            clock.now += 300  # again, if its last call was still on the way
            return re.search(r"is loading\. nothing has been heard .* for \d{3,} s", " ".join(problems(console)))

        console.until(is_silent)
    finally:
        server.stop()


def test_any_bridge_is_silent_until_it_calls_again(rig, clock):
    bridge = Bridge(rig, free_port())
    console = Console(rig, [], {"world.source": f"bridge://127.0.0.1:{bridge.port}", "bridge.secret": SECRET})
    bridge.begin()
    clock.now += 9
    wait_until_reported(console, "running", None)
    clock.now += 11.5
    wait_until_reported(console, "running", 20)
    bridge.call()
    wait_until_reported(console, "running", None)
