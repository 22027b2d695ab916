"""A real NATS server on loopback."""

import contextlib
import sys

import pytest
import trustme
from nats.aio.client import Client

from hardpoint import Host, MissionError
from peers import SHIP, NatsServer
from support import ROOT, Process, wait_for

pytestmark = pytest.mark.slow

PASSWORDS = {f"PEER{id}_PASSWORD": f"secret{id}" for id in (1, 2, 3)}
MOD = """
    local me = hp.use("commander").me()
    hp.use("milestones").define({ { name = "first", at = 0 }, { name = "far", at = 9000, units = { Ship = { x = 9e4, z = 0 } } } })
    hp.use("designations").lase("laser " .. me, 1688, "Ship")
    hp.every(0.1, function() hp.use("net").broadcast("a.beat", { from = me, at = hp.now() }) end)
"""


def test_three_processes_survive_a_late_join_a_kill_a_restart_and_an_impostor(rig):
    rig.mod("a.lua", MOD)
    with NatsServer("-c", ROOT / "examples/nats-server.conf", **PASSWORDS) as server, contextlib.ExitStack() as running:

        def start(id, user):
            settings = [
                SHIP,
                f"net.url={server.url}",
                f"net.id={id}",
                f"net.user=peer{user}",
                f"net.password=secret{user}",
                "commander.window=3",
            ]
            flags = [part for setting in settings for part in ("--set", setting)]
            return running.enter_context(Process(rig.folder, rig.folder, *flags, name=f"peer{id}as{user}"))

        def said(process, words):
            return [event for event in process.events("log") if words in event["data"]["text"]]

        one, two = start(1, 1), start(2, 2)
        one.wait_for("commander_changed", commander=2)
        one.wait_for("a.beat", count=30, **{"from": 2})

        three = start(3, 3)
        assert three.wait_for("milestone_reached", name="first", catch_up=True)
        assert three.wait_for("designation_published", designator="laser 1", peer=1)
        one.wait_for("commander_changed", commander=3)

        three.popen.kill()
        for process in (one, two):
            process.wait_for("commander_changed", commander=2, previous=3)
        one.wait_for("designation_removed", designator="laser 3", reason="expired")

        server.stop()
        alone = one.wait_for("commander_changed", commander=1, previous=2)
        server.start()
        wait_for(lambda: any(event["t"] > alone["t"] for event in one.events("commander_changed")))
        wait_for(lambda: len(said(two, "connected to")) == 2)
        (down,), (_, up) = said(two, "Running on alone"), said(two, "connected to")
        wait_for(
            lambda: any(beat["data"]["from"] == 2 and beat["data"]["at"] > up["t"] for beat in one.events("a.beat"))
        )
        assert [
            beat
            for beat in one.events("a.beat")
            if beat["data"]["from"] == 2 and down["t"] < beat["data"]["at"] < up["t"] - 0.2
        ] == []

        impostor = start(200, 3)
        assert "may send only as its own peer" in impostor.wait_for("mod_failed", mod="net")["data"]["message"]
        impostor.wait_for("a.beat", count=10, **{"from": 1})
        assert 200 not in [event["data"]["peer"] for event in one.events("peer_joined")]
        assert (len(one.events("milestone_reached")), one.events("mod_failed")) == (1, [])


@contextlib.contextmanager
def hosts_on(rig, *all_settings):
    with contextlib.ExitStack() as stack:
        yield [
            stack.enter_context(Host.open(rig.folder, settings={"net": each}, watch=False, listeners=[rig.seen.append]))
            for each in all_settings
        ]


def step_until(hosts, condition):
    wait_for(condition, lambda: [host.step(0.05) for host in hosts])


def test_channels_keep_missions_apart_and_a_goodbye_gets_out(rig):
    with (
        NatsServer() as server,
        hosts_on(rig, *({"url": server.url, "id": id, "channel": name} for id, name in enumerate("aab", 1))) as hosts,
    ):
        step_until(hosts, lambda: hosts[0].use("commander").current() == 2 and hosts[2].use("commander").current())
        assert [host.use("net").peers() for host in hosts] == [(1, 2), (1, 2), (3,)]
        hosts[1].close()
        step_until(hosts[:1], lambda: rig.events("peer_left"))
        assert rig.events("peer_left")[0].reason == "left"


def test_tls_with_a_private_authority_and_client_certificates(rig):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(rig.folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pair := rig.folder / "pair.pem")
    with NatsServer("--tlsverify", "--tlscert", pair, "--tlskey", pair, "--tlscacert", rig.folder / "ca.pem") as server:
        secure = {"url": server.url.replace("nats", "tls"), "tls_ca": "ca.pem", "tls_certificate": "pair.pem"}
        with hosts_on(rig, secure | {"id": 1}, secure | {"id": 2}, {"url": secure["url"], "id": 3}) as hosts:
            step_until(hosts, lambda: hosts[0].use("net").peers() == (1, 2) and rig.warnings())
            assert "certificate" in rig.warnings()[0].lower()


def test_a_host_that_wants_tls_never_falls_back_to_plain_text(rig):
    with NatsServer() as server, hosts_on(rig, {"url": server.url.replace("nats", "tls")}) as (host,):
        step_until([host], rig.warnings)
        assert not host.use("net").stats().connected


def test_a_wrong_password_is_said_once_without_showing_it(rig, monkeypatch):
    close = Client.close

    async def close_after_a_reset(client):
        """As happens by chance when the server has hung up first."""
        await client._error_cb(ConnectionResetError())
        await close(client)

    monkeypatch.setattr(Client, "close", close_after_a_reset)
    with (
        NatsServer("--user", "u", "--pass", "right") as server,
        hosts_on(rig, {"url": server.url.replace("//", "//u:hunter2@")}) as (host,),
    ):
        step_until([host], lambda: host.now() > 6)
        assert host.use("commander").is_me()
    (warning,) = rig.warnings()
    assert ("Check net.user" in warning, "hunter2" in warning) == (True, False)


def test_a_missing_extra_says_what_to_install(rig, monkeypatch):
    monkeypatch.delitem(sys.modules, "hardpoint_plugins.net.nats_transport", raising=False)
    monkeypatch.setitem(sys.modules, "nats.aio.client", None)
    with pytest.raises(MissionError, match=r"needs the nats extra: run pip install"):
        rig.open(settings={"net.url": "nats://127.0.0.1:1"})
