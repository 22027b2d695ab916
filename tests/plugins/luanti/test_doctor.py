import hmac
import http.client
import json
import socket
import threading

import pytest
from click.testing import CliRunner

from hardpoint.cli.group import main
from hardpoint_plugins.bridge import doctors_link
from ports import free_port
from support import wait_for


def doctor(*words):
    return CliRunner().invoke(main, ["luanti", "doctor", *map(str, words)])


def small_bridge(port, flaw, stop):
    """Another game's bridge, written from the protocol's page, with one flaw or none."""

    def proof(side, text):
        return hmac.new(f"{side}:{'wrong' if flaw == 'secret' else 'sesame'}".encode(), text, "sha1").hexdigest()

    request = {"protocol": 2 if flaw == "version" else 1, "round": "r", "number": 1, "link": "", "time": 0}
    while not stop.wait(0.01):
        text = json.dumps(request)
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=5)
        try:
            connection.request("POST", "/bridge", f"{proof('game', text.encode())}\n{text}")
            given, _, answer = connection.getresponse().read().partition(b"\n")
        except (OSError, http.client.HTTPException):
            continue
        finally:
            connection.close()
        if not answer or (flaw != "proof" and given.decode() != proof("host", answer)):
            request["number"] += flaw == "repeat"
            continue
        request.update(number=request["number"] + 1, facts=[])
        for command in json.loads(answer)["commands"]:
            if command["do"] == "begin":
                request.update(link=command["link"], facts=[] if flaw == "begin" else [{"is": "swept"}])
            elif command["do"] == "heights":
                row = [3] * (command["count"] - (flaw == "heights"))
                request["facts"].append({"is": "heights", "tag": command["tag"], "row": row})


@pytest.mark.parametrize("flaw", [None, "secret", "version", "proof", "repeat", "begin", "heights"])
def test_it_finds_the_flaw_in_anyones_bridge(flaw, monkeypatch):
    monkeypatch.setattr(doctors_link, "WAIT_SECONDS", 4)
    port, stop = free_port(), threading.Event()
    (bridge := threading.Thread(target=small_bridge, args=(port, flaw, stop))).start()
    result = doctor("--port", port, "--secret", "sesame")
    stop.set()
    bridge.join()
    assert (f"Wrong: {flaw}." if flaw else "The link works.") in result.output
    assert result.exit_code == bool(flaw)
    assert "sesame" not in result.output


def test_a_taken_port_and_a_silent_one(monkeypatch):
    monkeypatch.setattr(doctors_link, "WAIT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "Stop the host first" in doctor("--port", port, "--secret", "s").output
    assert "secure.http_mods" in doctor("--port", port, "--secret", "s").output


def test_it_learns_from_the_world_that_the_bridge_has_no_http(unstarted_server, monkeypatch):
    monkeypatch.setattr(doctors_link, "WAIT_SECONDS", 0.1)
    unstarted_server.config["secure.http_mods"] = ""
    world = unstarted_server.start().world
    assert "quit Luanti, add hardpoint to secure.http_mods" in doctor(world).output
    unstarted_server.stop()
    output = doctor(world).output
    assert "Start the game" in output
    assert "secure.http_mods" not in output


def test_a_proxy_in_the_way_is_named_and_the_advice_mends_it(rig, unstarted_server, monkeypatch):
    server = unstarted_server
    with socket.socket() as proxy, monkeypatch.context() as patch:
        proxy.bind(("127.0.0.1", 0))  # and it never listens
        patch.setattr(doctors_link, "WAIT_SECONDS", 0.1)
        address = f"http://ann:sesame@127.0.0.1:{proxy.getsockname()[1]}"
        server.environment = {"http_proxy": address, "no_proxy": "", "NO_PROXY": ""}
        output = doctor(server.start().world).output
        assert "http_proxy. Start it with no_proxy=127.0.0.1" in output
        assert "secure.http_mods" not in output
        wait_for(lambda: "no_proxy=127.0.0.1" in server.log, seconds=60)
    assert "sesame" not in output + server.log
    server.environment["no_proxy"] = "localhost,127.0.0.1"
    server.stop()
    rig.open(settings=server.settings)
    server.start()
    rig.until(lambda: "linked to the game." in rig.logs())


@pytest.mark.parametrize(("uses_ipv6", "host"), [(True, "127.0.0.1"), (False, "[::1]")])
def test_a_server_links_whichever_loopback_it_is_bound_to(rig, unstarted_server, uses_ipv6, host):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    unstarted_server.uses_ipv6 = uses_ipv6
    CliRunner().invoke(main, ["luanti", "install", str(unstarted_server.world), "--host", host])
    rig.open(settings=unstarted_server.settings | {"world.source": f"luanti://{host}:{unstarted_server.port}"})
    unstarted_server.start()
    rig.until(lambda: "linked to the game." in rig.logs())


def test_the_real_bridge_passes_and_keeps_no_unit(server):
    result = doctor(server.world, "--orders")
    assert result.exit_code == 0, result.output
    assert "ok     explode" in result.output
    assert "Units: 0." in doctor(server.world).output
