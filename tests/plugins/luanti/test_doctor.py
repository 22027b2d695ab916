import hmac
import http.client
import json
import socket
import threading

import pytest
from click.testing import CliRunner

from hardpoint.cli import main
from hardpoint_plugins.bridge import doctors_link
from luanti_server import free_port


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
        assert "Stop the mission first" in doctor("--port", port, "--secret", "s").output
    assert "secure.http_mods" in doctor("--port", port, "--secret", "s").output


def test_the_real_bridge_passes_and_keeps_no_unit(server):
    result = doctor(server.world, "--orders")
    assert result.exit_code == 0, result.output
    assert "ok     explode" in result.output
    assert "Units: 0." in doctor(server.world).output
