"""Real-time feeds, in and out, over loopback."""

import asyncio
import contextlib
import socket

import pytest

from acmi import PLANE, at, independent_parser, recording
from hardpoint import MissionError
from hardpoint_plugins.tacview import listener, receiver
from support import unit

GREETING = b"XtraLib.Stream.0\nTacview.RealTimeTelemetry.0\nSomeone\n"
HASHES = {"crc64": b"16d6497244e5930b", "crc32": b"e528f7a6"}  # of "local"


@pytest.fixture
def game(rig, monkeypatch):
    """Listens as a game does, once `listen` is called."""
    monkeypatch.setattr(receiver, "RETRY_SECONDS", 0.05)

    class Game(socket.socket):
        def follow(self, password):
            rig.open(
                settings={"world.source": f"tacview://127.0.0.1:{self.getsockname()[1]}", "tacview.password": password}
            )
            return rig.host.use("world")

        def greet(self):
            line = self.accept()[0]
            line.sendall(GREETING + b"\0")
            return line, line.recv(1000).split(b"\n")[-1].rstrip(b"\0")

        def admit(self, text, wanted=HASHES["crc64"]):
            while True:
                line, given = self.greet()
                if given == wanted:
                    line.sendall(recording(text).encode())
                    return line
                line.close()

    with Game() as game:
        game.bind(("127.0.0.1", 0))
        game.settimeout(20)
        yield game


def state(time, *names, reference="2020"):
    return (
        f"0,ReferenceTime={reference}\n#{time}\n"
        + "".join(f"{name},{at(time, 0, 0)},{PLANE},Pilot={name}\n" for name in names)
        + f"#{time + 1}\n"
    )


@pytest.mark.parametrize("variant", HASHES)
def test_a_feed_is_followed_with_either_hash(rig, game, variant):
    game.listen()
    world = game.follow("local")
    with game.admit(state(10, "a"), HASHES[variant]) as line:
        rig.until(world.names)
        for piece in (f"a,{at(110, 0, 0)}"[:6], f"a,{at(110, 0, 0)}\n"[6:]):
            line.sendall(piece.encode())
            rig.idle(0.03)
        rig.until(lambda: world.unit("a").velocity.x == 100)
    assert rig.failures() == []


def test_a_feed_that_comes_back_keeps_the_round_unless_the_mission_changed(rig, game):
    game.listen()
    world = game.follow("local")
    with game.admit(state(10, "a", "b")):
        rig.until(world.names)
    rig.host.use("ui").mark("kept", {"position": {"x": 0, "z": 0}})
    with game.admit(state(20, "a", "c")):
        rig.until(lambda: world.names() == ("a", "c"))
    assert ([event.unit for event in rig.events("unit_destroyed")], len(rig.host.use("ui").marks())) == (["b"], 1)
    with game.admit(state(0, "d")):
        rig.until(lambda: world.names() == ("d",))
    assert (len(rig.events("round_started")), rig.host.use("ui").marks()) == (1, ())


def test_a_refused_connection_and_a_wrong_password_are_one_line_each(rig, game):
    game.follow("wrong")
    rig.idle(0.3)
    (warning,) = rig.warnings()
    assert "the connection is refused" in warning
    game.listen()
    for _ in range(6):
        game.greet()[0].close()
    rig.idle(0.05)
    assert "refuses the password. Check tacview.password" in rig.failure().message


def test_a_bad_address_is_refused_at_the_start(rig):
    with pytest.raises(MissionError, match="tacview://host:42674"):
        rig.open(settings={"world.source": "tacview://127.0.0.1:port"})


@pytest.fixture
def port(rig):
    rig.write("mission.toml", '[tacview]\nport = 0\nserve = { blue = "local", red = "other" }')
    units = [
        unit("Radar", "blue", x=5, z=7, detection_range=9000),
        unit("Near", kind="plane", x=2000, y=900),
        unit("Far", kind="plane", x=90_000, y=900),
    ]
    rig.open(units)
    rig.host.step(0)
    return int(rig.logs("tacview")[0].rstrip(".").rpartition(":")[2])


def connect(rig, port, password_hash):
    line = socket.create_connection(("127.0.0.1", port))
    line.sendall(GREETING + password_hash + b"\0")
    line.setblocking(False)
    return line


def received(rig, line, until):
    """What arrives up to some text, or with None up to the socket's closing."""
    data = bytearray()

    def arrived():
        with contextlib.suppress(BlockingIOError):
            data.extend(chunk := line.recv(2**20))
            return until in data if until else not chunk

    rig.until(arrived)
    return bytes(data)


def test_an_independent_client_follows_its_sides_picture(rig, port):
    parser = independent_parser()
    from tacview_duckdb.streaming.client import RealTimeTelemetryClient

    async def follow():
        async def read():
            async for line in RealTimeTelemetryClient("127.0.0.1", port, password="local").lines():
                parser._handle_line(line)

        async def until(condition):
            while not condition():
                rig.host.step(0.05)
                await asyncio.sleep(0.002)

        reading = asyncio.create_task(read())
        await until(lambda: len(parser.objects) == 2)
        rig.host.use("world").move("Near", {"x": 3000, "y": 800, "z": -40})
        await until(lambda: len(parser.objects["102"].states) == 2)
        rig.host.use("world").destroy("Near")
        await until(lambda: parser.objects["102"].removed_at)
        reading.cancel()

    asyncio.run(asyncio.wait_for(follow(), 30))
    tracks = {
        each.pilot: [(s.transform.v, s.transform.altitude, s.transform.u) for s in each.states]
        for each in parser.objects.values()
    }
    assert tracks == {"Radar": [(5, 0, 7)], "Near": [(2000, 900, 0), (3000, 800, -40)]}


def test_a_late_joiner_gets_the_present_state_with_the_other_hash(rig, port):
    with connect(rig, port, HASHES["crc64"]) as first:
        received(rig, first, b"Near")
        with connect(rig, port, b"000" + HASHES["crc32"].upper()) as second:
            text = received(rig, second, b"Near")
    assert text.partition(b"\0")[2].startswith(b"FileType=")
    assert b"Radar" in text


def test_a_wrong_password_a_silent_client_and_a_changed_password_get_a_closed_socket(rig, port, monkeypatch):
    with connect(rig, port, b"0") as wrong:
        assert received(rig, wrong, None).endswith(b"\0")
    monkeypatch.setattr(listener, "GREETING_SECONDS", 0.1)
    with socket.create_connection(("127.0.0.1", port)) as silent:
        silent.setblocking(False)
        assert received(rig, silent, None).endswith(b"\0")
    with connect(rig, port, HASHES["crc32"]) as client:
        received(rig, client, b"Near")
        rig.write("mission.toml", '[tacview]\nport = 0\nserve = { blue = "new" }')
        rig.host.reload()
        received(rig, client, None)


def test_two_sides_cannot_share_a_password(rig):
    with pytest.raises(MissionError, match="password of its own"):
        rig.open(settings={"tacview.serve": {"blue": "a", "red": "a"}})


def test_old_frames_in_a_late_joiners_state_are_no_new_round_but_a_new_header_can_be(rig, game):
    game.listen()
    world = game.follow("local")
    with game.admit(state(100, "a")):
        rig.until(world.names)
    with game.admit(state(0, "a")) as line:
        rig.until(lambda: len(rig.logs("tacview")) == 2)
        rig.idle(0.05)
        line.sendall(state(110, "b").encode())
        rig.until(lambda: world.names() == ("a", "b"))
        assert rig.events("round_started") == []
        line.sendall(recording(state(0, "c", reference="2021")).encode())
        rig.until(lambda: world.names() == ("c",))
    assert len(rig.events("round_started")) == 1


def test_a_served_frame_has_the_time_of_its_positions(rig, port):
    rig.host.advance(3)
    with connect(rig, port, HASHES["crc32"]) as client:
        assert b"\n#2.000\n" in received(rig, client, b"Near")


def test_a_feed_gives_shots_and_kills_that_arrive_together(rig, game):
    game.listen()
    world = game.follow("local")
    with game.admit(state(10, "a") + f"b,{at(900, 0, 0)},{PLANE},Pilot=b\n") as line:
        rig.until(lambda: len(world.names()) == 2)
        line.sendall(f"#12\nc,{at(10, 0, 0)},Type=Weapon,Name=R\n#13\nc,{at(890, 0, 0)}\n-c\n-b\n#14\n".encode())
        rig.until(lambda: rig.events("unit_destroyed"))
    assert [(event.unit, event.by, event.weapon) for event in rig.events("unit_destroyed")] == [("b", "a", "R")]


def test_a_side_is_served_only_the_weapons_and_blame_that_it_can_see(rig, port):
    world, weapons = rig.host.use("world"), rig.host.use("weapons")
    for name, side in (("Victim", "blue"), ("Prey", "red"), ("Runner", "red"), ("Slipped", "red")):
        world.spawn(unit(name, side, "plane", x=3000, y=900))
    with connect(rig, port, HASHES["crc32"]) as client:
        text = received(rig, client, b"Slipped")
        for shooter, weapon in (("Far", "Hidden"), ("Near", "Seen"), ("Radar", "Ours")):
            weapons.fire(shooter, {"position": {"x": 50_000, "y": 9000, "z": 0}, "weapon": weapon, "speed": 20})
        world.destroy("Victim", {"by": "Far", "weapon": "Secret"})
        world.destroy("Prey", {"by": "Radar", "weapon": "SAM"})
        for name in ("Runner", "Slipped"):
            world.move(name, {"x": 80_000, "y": 900, "z": 0})
        world.destroy("Slipped")
        rig.host.advance(5)
        world.spawn(unit("Last", "blue"))
        rig.host.advance(5)
        lines = (text + received(rig, client, b"Last")).decode().splitlines()

    def line(words):
        return next(each for each in lines if words in each)

    ids = {name: line(f"Pilot={name}").partition(",")[0] for name in ("Radar", "Victim", "Prey", "Runner", "Slipped")}
    assert {each for each in lines if "Event=" in each} == {
        f"0,Event=Destroyed|{ids['Victim']}|",
        f"0,Event=Destroyed|{ids['Prey']}|by Radar with SAM",
        f"0,Event=LeftArea|{ids['Runner']}|",
        f"0,Event=LeftArea|{ids['Slipped']}|",
    }
    assert f"Parent={ids['Radar']}" in line("Name=Ours")
    assert "Parent" not in line("Name=Seen")
    assert not [each for each in lines if any(word in each for word in ("Far", "Hidden", "Secret"))]
