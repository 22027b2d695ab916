import msgspec
import pytest

from hardpoint import HardpointError, MissionError
from peers import seen_by, simulate
from support import point


def packet(*messages, number=1, version=1, uptime=1.0):
    """Spelt out, so that this also pins the wire format."""
    return msgspec.msgpack.encode([version, b"run", number, uptime, 0, list(messages)])


@pytest.fixture
def wire(rig):
    """One host, and a function that sends it packets as peer 9 and lets a moment pass."""
    with simulate(rig, 1) as simulation:
        port = simulation.network.connect(9)

        def send(*packets, wait=0.1):
            for each in packets:
                port.send(each)
            simulation.run_until(simulation.network.now + wait)
            return simulation.hosts[1]

        yield send
    assert rig.failures() == []


def test_a_broadcast_reaches_every_peer_once_and_the_sender_too(rig):
    rig.mod(
        "a.lua",
        """
        hp.on("a.hello", function(data) hp.log(data.names[2]) end)
        hp.after(2, function() if hp.use("commander").is_me() then hp.use("net").broadcast("a.hello", { names = { "x", "y" } }) end end)
    """,
    )
    with simulate(rig, 1, 2, 3, repeats=1, delay=0.2) as simulation:
        simulation.run_until(5)
        assert simulation.hosts[1].use("net").peers() == (1, 2, 3)
    assert sorted((each.peer, each.data.text) for each in rig.seen if each.event == "log") == [
        (1, "y"),
        (2, "y"),
        (3, "y"),
    ]


def test_a_failed_start_broadcasts_nothing(rig):
    rig.mod("a.lua", 'hp.use("net").broadcast("a.hello"); error("no")')
    with simulate(rig, 1, 2) as simulation:
        simulation.run_until(3)
    assert rig.events("a.hello") == []


@pytest.mark.parametrize(
    ("event", "data", "message"),
    [
        ("log", {}, "needs a dot"),
        ("a.b", "x" * 70_000, "at most 60,000 bytes"),
        ("a.b", print, "cannot hold a function"),
    ],
)
def test_a_bad_broadcast_is_refused(rig, event, data, message):
    with pytest.raises(HardpointError, match=message):
        rig.open().use("net").broadcast(event, data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "malformed"),
        (b"\xc1 not messagepack", "malformed"),
        (packet()[:-2], "malformed"),
        (b"\x96\x01" + b"\x91" * 60_000, "malformed"),
        (packet(["net", ["a.b", "x" * 70_000]]), "oversized"),
        (packet(version=2), "version"),
        (packet(uptime=float("nan")), "malformed"),
        (packet(["net", ["mod_failed", {}]]), "malformed"),
        (packet(["net", ["a.b", {"n": float("inf")}]]), "malformed"),
        (packet(["net", ["a.b", b"bytes"]]), "malformed"),
        (packet(["designations", [1, "d", 1688, [float("nan"), 0, 0], "m", None, 0]]), "malformed"),
        (packet(["milestones", [-1, None, 0, b"", 0, b"", None]]), "malformed"),
    ],
    ids=range(12),
)
def test_a_bad_message_is_dropped_and_counted(rig, wire, data, cause):
    host = wire(data)
    assert host.use("net").stats().dropped == {cause: 1}
    assert (rig.events("a.b"), host.use("designations").all()) == ([], ())


def test_a_flood_is_cut_off_and_said_once(rig, wire):
    host = wire(*[packet(["net", ["a.b", 1]], number=number) for number in range(5000)])
    assert (len(rig.events("a.b")), host.use("net").stats().dropped) == (1000, {"flood": 4000})
    assert len(rig.warnings()) == 1


def test_an_unknown_topic_is_passed_over(rig, wire):
    assert wire(packet(["future", {}], ["net", ["a.b", 1]])).use("net").stats().dropped == {}
    assert rig.events("a.b") == [1]


def update(number, x=1.0, uptime=1.0):
    return packet(["designations", [1, "d", 1688, [x, 0, 0], "m", None, 0]], number=number, uptime=uptime)


def test_an_update_needs_no_create_and_an_older_one_changes_nothing(wire):
    entry = wire(update(2, x=2.0), update(1, x=1.0)).use("designations").get("d")
    assert (entry.position.x, entry.peer, entry.owner) == (2, 9, "m")


def test_a_delayed_update_does_not_bring_back_a_removed_entry(rig, wire):
    wire(update(1), packet(["designations", [2, "d", "target_dead"]], number=4))
    assert wire(update(2)).use("designations").all() == ()
    wire(wait=30)
    assert wire(packet(number=40, uptime=31), update(3)).use("designations").all() == ()
    assert [event.reason for event in rig.events("designation_removed")] == ["target_dead"]


def test_a_lost_removal_is_mended_by_expiry_on_local_time(rig, wire):
    assert wire(update(1, uptime=1e6), wait=4.5).use("designations").get("d")
    assert wire(wait=2).use("designations").all() == ()
    assert [event.reason for event in rig.events("designation_removed")] == ["expired"]


def test_only_the_owning_peer_changes_an_entry_and_a_peers_own_wins(rig):
    with simulate(rig, 1, 2, 3) as simulation:
        one, two, three = (host.use("designations") for host in simulation.hosts.values())
        one.lase("d", 1111, point(1, 0, 0))
        simulation.run_until(1)
        with pytest.raises(HardpointError, match="belongs to peer 1"):
            two.remove("d")
        two.lase("d", 2222, point(2, 0, 0))
        simulation.run_until(10)
        assert [each.get("d").code for each in (one, two, three)] == [1111, 2222, 2222]
        assert two.nearest(1111, point(0, 0, 0)) is None
        two.remove("d")
        simulation.run_until(10.2)
        assert [each.nearest(1111, point(0, 0, 0)).peer for each in (one, two, three)] == [1, 1, 1]


def test_a_joiner_has_thousands_of_designations_within_two_seconds(rig):
    with simulate(rig, 1, (2, 1)) as simulation:
        for index in range(3000):
            simulation.hosts[1].use("designations").publish(f"d{index}", 1688, point(index, 0, 0))
        simulation.run_until(3)
        assert len(simulation.hosts[2].use("designations").all()) == 3000


def test_a_peer_that_leaves_cleanly_takes_its_designations_along(rig):
    rig.mod("a.lua", 'hp.use("designations").lase("d" .. hp.use("commander").me(), 1688, "Ship")')
    with simulate(rig, 1, (2, 0, 5, True)) as simulation:
        simulation.run_until(5.2)
        assert [entry.designator for entry in simulation.hosts[1].use("designations").all()] == ["d1"]


def test_two_peers_with_one_id_are_both_told_and_the_others_are_undisturbed(rig):
    with simulate(rig, 1, 4, (4, 10)) as simulation:
        simulation.run_until(40)
        assert len(seen_by(rig, 1, "commander_changed")) == 1
    older, younger = rig.failures()
    assert "two peers have the id 4. Give each its own net.id" in older.message
    assert ("the other only listens" in older.message, "this one only listens" in younger.message) == (True, True)


def test_a_quick_restart_is_no_clash_of_ids(rig):
    with simulate(rig, 1, (4, 0, 10), (4, 10), delay=0.3) as simulation:
        simulation.run_until(30)
        assert [host.use("commander").current() for host in simulation.hosts.values()] == [4, 4]
    assert rig.failures() == []


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [("id", 256, "at most 255"), ("url", "http://x", "nats://host:4222"), ("channel", "a.b", "letters")],
)
def test_bad_settings_are_refused(rig, key, value, message):
    with pytest.raises(MissionError, match=f"net.{key} .*{message}"):
        rig.open(settings={f"net.{key}": value})


def test_a_peer_of_the_first_release_gets_one_line(rig, wire):
    wire(*(packet(["milestones", [1.0, None, 0, b"1234"]], number=number) for number in (1, 2)))
    assert ["Upgrade every peer" in each for each in rig.warnings()] == [True]
