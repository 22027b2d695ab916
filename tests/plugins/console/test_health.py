"""`/health`, `/metrics` and `console.token`, with the host as a real process."""

import json
import re
import shutil
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest
from prometheus_client.parser import text_string_to_metric_families

from dcs_server import DcsServer
from hardpoint import MissionError
from hardpoint_plugins.console.feeds.vitals import VitalsFeed
from hardpoint_plugins.console.worker.health import Health
from support import ROOT, Process, hardpoint, skip_without, unit, wait_for
from web import Console

TOKEN = "a-lasting-token-for-tests"


def get(url, token=TOKEN):
    request = urllib.request.Request(url, headers={"Authorization": f"Bearer {token}"} if token else {})
    try:
        response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=20)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode()


def problems(url):
    status, text = get(f"{url}/health")
    found = json.loads(text)["problems"]
    assert status == (503 if found else 200)
    return " ".join(found)


def metrics(url):
    families = text_string_to_metric_families(get(f"{url}/metrics")[1])
    samples = [sample for family in families for sample in family.samples]
    return {" ".join([each.name.removeprefix("hardpoint_"), *each.labels.values()]): each.value for each in samples}


@contextmanager
def serving(rig, *settings):
    flags = [part for each in ("console.port=0", f"console.token={TOKEN}", *settings) for part in ("--set", each)]
    with Process(rig.folder, rig.folder, *flags) as process:
        yield process, wait_for(lambda: re.search(r"Console: (\S+)/#", process.output()), seconds=90)[1]


def test_a_frozen_host_is_unhealthy_though_its_console_answers(rig):
    with serving(rig) as (process, url):
        wait_for(lambda: not problems(url))
        process.host().suspend()
        assert "no frame has run for" in wait_for(lambda: problems(url))
        told, figures = hardpoint("ctl", "health"), metrics(url)
        assert (told.returncode, "no frame has run for" in told.stdout) == (1, True)
        assert (figures["healthy"], figures["last_frame_age_seconds"] > 5) == (0, True)
        process.host().resume()
        wait_for(lambda: not problems(url))
    gone = hardpoint("ctl", "health")
    assert (gone.returncode, "no host is running" in gone.stderr) == (1, True)


def test_a_slow_host_is_not_frozen(rig, monkeypatch):
    heard, beat, health = [], VitalsFeed.beat, Health()
    monkeypatch.setattr(VitalsFeed, "beat", lambda pulse: (pulse.hurry(), heard.append(beat(pulse)))[1])
    Console(rig, [], {})
    monkeypatch.setattr(rig.host._frames, "_wait_until", lambda due: None)
    tick = 1 / rig.host.tick_rate
    rig.host.run(tick, speed=tick / 20)
    health.hear(heard[-1])
    for silent, wanted in (25, []), (70, ["no frame has run for 70 s."]):
        monkeypatch.setattr(health, "silent_seconds", lambda silent=silent: silent)
        assert health.problems() == wanted


def test_an_enabled_mod_must_run_and_only_the_admin_learns_which(rig):
    rig.mod("broken.lua", 'error("no good")')
    with serving(rig) as (process, url):
        wait_for(lambda: re.search(r"broken is not running \(failed\).*no good", problems(url)))
        for token in (None, "wrong"):
            assert get(f"{url}/health", token) == (503, '{"healthy":false}')
            assert get(f"{url}/metrics", token)[0] == 401
        hardpoint("ctl", "disable", "broken", check=True)
        assert hardpoint("ctl", "health", "--url", url, check=True).stdout == "healthy\n"
        assert TOKEN not in process.output() + json.dumps(process.events())


def test_metrics_count_what_happened(rig):
    rig.mod("m/mod.toml", "persist = true")
    rig.mod("m/main.lua", 'hp.state.n = 1; hp.on("test.fail", function() error("oops") end)')
    console = Console(rig, [unit("a"), unit("b")], {"console.token": TOKEN, "host.save_interval": 1})
    assert console.http("/api/mods/m/reload", {}, Authorization=f"Bearer {TOKEN}")[0] == 200
    for _ in range(3):
        rig.host.emit("test.fail")

    def settled():
        figures = console.beside(metrics, console.url)
        return figures.get("mod_errors_total m") == 3 and "last_save_age_seconds" in figures and figures

    figures = console.until(settled)
    wanted = {"healthy": 1, "units": 2, "peers": 1, "mod_reloads_total m": 1, "mod_running m": 1}
    assert {name: figures[name] for name in wanted} == wanted
    assert min(figures[name] for name in ("mod_seconds_total m", "mod_memory_bytes m", "frame_seconds_sum")) > 0
    assert figures["frame_seconds_count"] == figures["frame_seconds_bucket +Inf"] > 1
    assert "source_up" not in figures


def test_a_paused_game_is_up_and_a_lost_one_is_down(rig, tmp_path):
    server = DcsServer(tmp_path)
    server.start()
    try:
        with serving(rig, *(f"{key}={json.dumps(value)}" for key, value in server.settings.items())) as (_, url):
            wait_for(lambda: "is loading" in problems(url))
            server.call("finish_loading")
            server.run("paused = true")
            wait_for(lambda: metrics(url)["source_state paused"])
            assert (problems(url), metrics(url)["source_up"]) == ("", 1)
            server.stop()
            wait_for(lambda: "is down: the game has stopped calling" in problems(url))
            assert f"source {server.settings['world.source']}: down (the game" in hardpoint("ctl", "status").stdout
    finally:
        server.stop()


def test_a_tacview_feed_is_up_while_it_is_connected(rig):
    with socket.socket() as game:
        game.bind(("127.0.0.1", 0))
        game.settimeout(20)
        with serving(rig, f"world.source=tacview://127.0.0.1:{game.getsockname()[1]}") as (_, url):
            wait_for(lambda: "is down: the connection is refused" in problems(url))
            game.listen()
            with game.accept()[0] as line:
                line.sendall(b"XtraLib.Stream.0\nTacview.RealTimeTelemetry.0\nGame\n\0FileType=text/acmi/tacview\n")
                wait_for(lambda: not problems(url))
            wait_for(lambda: metrics(url)["source_state down"])


@pytest.mark.parametrize("token", ["", "guessable", "long enough but it has spaces"])
def test_an_unsafe_token_is_refused(rig, token):
    with pytest.raises(MissionError, match=r"console\.token.*16 or more"):
        rig.open(settings={"console.token": token})


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")
def test_systemd_accepts_the_example_unit():
    skip_without(shutil.which("systemd-analyze"), "systemd-analyze is not installed")
    command = ["systemd-analyze", "verify", ROOT / "examples/hardpoint.service"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.returncode, "hardpoint.service" in result.stderr) == (0, False), result.stderr  # typos only warn
