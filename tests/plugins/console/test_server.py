import asyncio
import json
import os
import re
import signal
import socket
from unittest import mock

import aiohttp
import pytest

from hardpoint import hookimpl
from hardpoint_plugins.console.feeds.map_clock import MapClock
from hardpoint_plugins.world import Bullseye, facts
from support import unit
from web import Console

BLUE, RED = {"side": "blue", "password": "b-pass"}, {"side": "red", "password": "r-pass"}
UNITS = [
    unit("Red radar", detection_range=5000),
    unit("Red outpost", x=50_000, detection_range=100, player="Ivan"),
    unit("Seen", "blue", x=1000, player="SECRET pilot", group="SECRET flight"),
    unit("SECRET", "blue", x=77_777, detection_range=9),
]


@pytest.fixture
def console(rig):
    rig.mod(
        "m.lua",
        """
        hp.state.n = 1
        hp.use("picture").veto(function(request) return request.label ~= "rude" end)
        hp.use("ui").menu("Go", function(player) hp.state.clicked = player end)
    """,
    )
    return Console(rig, UNITS)


def names(picture):
    return [contact["unit"] for contact in picture["contacts"]]


class LiveFacts:
    """What only a live game tells: players' ids, and bullseyes, of which blue's keeps moving."""

    @hookimpl
    def join_world(self, world):
        self.tell, self.ticks = world.tell, 0

    @hookimpl
    def on_tick(self):
        self.tell(facts.Identified("Ivan", "SECRET id of red's"))
        self.tell(facts.Identified("SECRET pilot", "SECRET id of blue's"))
        self.ticks += 1
        self.tell(facts.Bullseyes((Bullseye("red", 12, 34), Bullseye("blue", 77777, self.ticks))))


def sent(page, type, field=None):
    return [message[field or type] for message in map(json.loads, page.heard) if message["type"] == type]


def test_nothing_sent_to_red_tells_of_what_blue_hides(rig):
    rig.mod(
        "m.lua",
        """
        local ui, picture = hp.use("ui"), hp.use("picture")
        local world, weapons = hp.use("world"), hp.use("weapons")
        local there, far, turn = { x = 77777, z = 0 }, { x = 0, z = 90000 }, 0
        local function fire(by, name, aim)
          aim.weapon, aim.speed, aim.power = name, 1, 0
          weapons.fire(by, aim)
        end
        world.add_zone({ name = "Bridge [1]", x = 5, z = 5, radius = 9 }); world.add_zone({ name = "Guard", follows = "Red radar", radius = 9 })
        world.add_zone({ name = "Bridge [2]", follows = "SECRET", radius = 9 }); world.add_zone({ name = "SECRET escort", follows = "Seen", radius = 9 })
        world.spawn({ name = "Doomed", side = "blue", kind = "vehicle", position = there })
        world.add_zone({ name = "Bridge [3]", follows = "Doomed", radius = 9 }); fire("Doomed", "SECRET orphan", { position = far })
        world.destroy("Doomed")
        fire("SECRET", "SECRET missile", { target = "Red radar" }); fire("Seen", "SECRET bomb", { position = far })
        fire(there, "SECRET shell", { position = far }); fire("Red outpost", "Igla", { target = "SECRET" })
        fire("Red radar", "Strela", { target = "Seen" })
        ui.smoke(there, "blue"); ui.smoke({ x = 9000, z = 0 }, "orange")
        hp.every(0.2, function()
          turn = turn + 1
          world.add_zone({ name = "SECRET ambush", x = 77777, z = turn, radius = 9 })
          ui.flare(there, "green"); ui.sound("SECRET.ogg", { side = "blue" })
          ui.message("SECRET", { side = "blue" }); ui.message("SECRET", { player = "SECRET pilot" }); ui.message("SECRET", { player = "Ivan" })
          ui.message("for red", { side = "red" }); ui.message("for all")
          ui.mark("a", { position = there, text = "SECRET", side = "blue" }); ui.mark("b", { position = there, player = "SECRET pilot" })
          ui.mark("SECRET key", { position = { x = 1, z = 1 }, text = "ours", side = "red" })
          hp.use("designations").lase("SECRET", 1688, there); hp.use("designations").publish("SECRET, no unit", 1111, there)
          hp.use("designations").lase("Red radar", 1511, "Seen")
          picture.say("SECRET pilot", "SECRET"); picture.chat("blue", "SECRET", "SECRET"); picture.say("Ivan", "privet")
          picture.change_symbol({ side = "red", unit = "SECRET", label = "x" }); picture.change_symbol({ side = "blue", unit = "Seen", label = "SECRET" })
          hp.log("SECRET")
        end)
    """,
    )

    async def script(connect):
        blue, admin = await connect(**BLUE), await connect(token=console.token)
        await admin.next("effects", lambda message: len(message["effects"]) > 2)
        red = await connect(**RED)
        await red.next("marks", lambda message: message["marks"])
        await red.next("chat")
        refusals = []
        for type, fields in [
            ("symbol", {"unit": "SECRET"}),
            ("symbol", {"unit": "nobody"}),
            ("view", {"side": "blue"}),
            ("view", {"side": "all"}),
            ("chat", {"text": "x", "side": "blue"}),
        ]:
            await red.send(type, **fields)
            refusals.append((await red.next("error"))["message"])
        await red.next("weapons", lambda message: message["weapons"])
        await red.next("clock")
        for _ in range(4):
            picture = await red.next("picture")
        await blue.next("lasers", lambda message: message["lasers"])
        await admin.next("weapons", lambda message: len(message["weapons"]) == 6)
        await admin.next("zones", lambda message: len(message["zones"]) == 6)
        return red, names(picture), refusals

    console = Console(
        rig, UNITS, {"console.zones": {"red": ["Bridge [*]"], "blue": ["*"]}}, plugins={"live": LiveFacts}
    )
    red, contacts, refusals = console.talk(script)
    assert console.host.use("world").player_id("Ivan") == "SECRET id of red's"
    assert [text for text in red.heard if "SECRET" in text or re.search(r"\b77777\b", text)] == []
    assert (contacts, refusals[0]) == (["Red radar", "Red outpost", "Seen"], refusals[1])
    assert all(word in "".join(red.heard) for word in ("ours", "1511", "privet", "for red", "for all"))
    # Blue's bullseye, zones and flares change all the time, and red hears of its own just once.
    assert sent(red, "geography", "bullseyes") == [[{"side": "red", "x": 12, "z": 34}]]
    assert [[zone["name"] for zone in zones] for zones in sent(red, "zones")] == [["Bridge [1]", "Guard"]]
    assert [[effect["color"] for effect in effects] for effects in sent(red, "effects") if effects] == [["orange"]]
    weapons = [weapon for weapons in sent(red, "weapons") for weapon in weapons]
    fields = ("weapon", "side", "position", "velocity", "t")
    assert {(each["weapon"], *each) for each in weapons} == {("Strela", *fields), ("Igla", *fields, "shown_at")}
    blind = {(*each["position"].values(), *each["velocity"].values()) for each in weapons if each["weapon"] == "Igla"}
    assert blind == {(50_000, 0, 0, 0, 0, 0)}


def test_a_view_is_shared_and_freed_and_a_change_reaches_all_its_clients_unless_vetoed(console):
    async def script(connect):
        first, second, admin = (
            await connect(**RED, name="Olga"),
            await connect(**RED),
            await connect(token=console.token),
        )
        await first.next("picture")
        await first.send("symbol", unit="Seen", label="rude")
        assert "refused" in (await first.next("error"))["message"]
        await first.send("symbol", unit="Seen", symbol="suspect")
        assert (
            await first.next("symbol")
            == await second.next("symbol")
            == {"type": "symbol", "unit": "Seen", "symbol": "suspect", "label": "", "by": "Olga"}
        )
        assert (await second.next("picture"))["contacts"][-1]["symbol"] == "suspect"
        await admin.next(
            "stats",
            lambda stats: [(view["side"], view["clients"]) for view in stats["views"]] == [("red", 2), ("all", 1)],
        )
        await first.socket.close(), await second.socket.close()
        return await admin.next("stats", lambda stats: len(stats["views"]) == 1)

    timings = console.talk(script)["timings"]
    assert [name for name, figures in timings.items() if figures["samples"]] == [
        "frame_blocking",
        "filtering",
        "radar",
        "terrain",
    ]
    assert len(console.rig.events("symbol_changed")) == 1


def test_in_mono_radar_mode_each_radar_has_its_own_view(rig):
    async def script(connect):
        near, far, wrong = [await connect(**RED, radar=radar) for radar in ("Red radar", "Red outpost", "SECRET")]
        return (
            "Seen" in names(await near.next("picture")),
            "Seen" in names(await far.next("picture")),
            (await wrong.next("error"))["message"][:22],
        )

    assert Console(rig, UNITS, {"picture.mode": "mono_radar"}).talk(script) == (True, False, "red has no such radar.")


def test_a_side_sees_its_weapon_fly_at_what_it_lases_but_does_not_detect(console):
    console.host.use("designations").lase("Red outpost", 1688, "SECRET")
    console.host.use("weapons").fire("Red radar", {"code": 1688, "speed": 10})

    async def script(connect):
        return await (await connect(**RED)).next("weapons", lambda message: message["weapons"])

    assert console.talk(script)["weapons"][0]["velocity"]["x"] == pytest.approx(10)


def test_labels_follow_only_from_a_radar_that_sees_no_more_and_replace_none(rig):
    console = Console(rig, UNITS, {"picture.mode": "mono_radar"})
    picture = console.host.use("picture")
    for radar, name, label in [
        ("Red radar", "Seen", "a"),
        ("Red radar", "Red radar", "b"),
        ("Red outpost", "Red radar", "c"),
    ]:
        picture.change_symbol({"side": "red", "radar": radar, "unit": name, "label": label})

    async def script(connect):
        page = await connect(**RED, radar="Red radar", name="Olga")
        await page.next("picture", lambda message: message["contacts"][0]["emitting"] == is_on)
        await page.send("view", radar="Red outpost", labels_from="Red radar")
        await page.send("chat", text=f"done {is_on}")
        await page.next("chat", lambda line: line["text"] == f"done {is_on}")

    for is_on, brought in [(True, []), (False, [("Red outpost", "Seen", "a")])]:
        console.host.use("world").set_emission("Red radar", is_on)
        console.talk(script)
        assert [(e.radar, e.unit, e.label) for e in rig.events("symbol_changed") if e.by == "Olga"] == brought


def test_the_maps_clock_stands_still_with_a_paused_game():
    host, game = mock.Mock(), mock.Mock(state="running")
    host.admin.replay, host.admin.speed = None, 2
    clock, readings = MapClock(host, mock.Mock(source_status=lambda: game)), []
    for host.now.return_value, game.state in [(1, "running"), (2, "paused"), (3, "down"), (4, "running")]:
        readings.append((clock.now(), clock.speed(), clock.run_seconds()))
    assert readings == [(1, 2, 1), (1, 0, 1), (1, 0, 1), (4, 2, 2)]


def test_chat_goes_both_ways(console):
    async def script(connect):
        red, admin = await connect(**RED, name="Olga"), await connect(token=console.token)
        await red.send("chat", text="report")
        await red.next("chat")
        await admin.send("chat", text="all quiet", player="Ivan")
        return await red.next("chat")

    assert {"sender": "Ivan", "origin": "player", "text": "all quiet"}.items() <= console.talk(script).items()
    assert [(event.text, event.side) for event in console.rig.events("message")] == [("Olga: report", "red")]


def test_the_admin_reloads_disables_clicks_and_evaluates(console):
    assert console.http("/api/mods/m/eval", {"code": "hp.state.n = 5; shared = { 1, a = 'x' }"}) == (
        200,
        {"result": ""},
    )
    assert (
        console.http("/api/mods/m/eval", {"code": "hp.state.n + 1, shared, io"})[1]["result"] == '6\t{1, a = "x"}\tnil'
    )
    assert console.http("/api/mods/m/eval", {"code": "nonsense("})[0] == 422
    assert console.http("/api/menu?player=Ivan")[1]["items"][-1]["label"] == "Go"
    assert console.http("/api/click", {"player": "Ivan", "path": ["Go"]})[0] == 200
    assert [
        console.http(f"/api/mods/m/{action}", {})[1]["mod"]["status"] for action in ("disable", "enable", "reload")
    ] == ["disabled", "running", "running"]
    assert console.host.state("m")["clicked"] == "Ivan"
    assert "100 ms" in console.http("/api/mods/m/eval", {"code": "while true do end"})[1]["error"]
    console.rig.mod("m.lua", "not lua")
    status, reply = console.http("/api/mods/m/reload", {})
    assert (status, "m.lua:1" in reply["error"]) == (409, True)
    assert console.token not in repr(console.rig.seen) + json.dumps(console.http("/api/logs?routine=1"))


def test_malformed_and_foreign_requests_get_a_4xx_and_change_nothing(console):
    code, before = {"code": "hp.state.n = 2"}, len(console.rig.seen)
    for expected, path, body, headers in [
        (401, "/api/mods/m/eval", code, {"Authorization": "Bearer r-pass"}),
        (401, "/api/status", None, {"Authorization": ""}),
        (403, "/api/mods/m/eval", code, {"Origin": "http://evil.example"}),
        (403, "/api/mods/m/eval", code, {"Origin": "http://127.0.0.1:1"}),
        (403, "/ws", None, {"Origin": "null"}),
        (403, "/", None, {"Host": "evil.example"}),
        (400, "/api/mods/m/eval", b"{", {}),
        (400, "/api/mods/m/eval", b"\xff", {}),
        (400, "/api/mods/m/eval", {"code": 1}, {}),
        (413, "/api/mods/m/eval", {"code": " " * 70_000}, {}),
        (400, "/api/click", {"player": "Nobody", "path": ["Go"]}, {}),
        (400, "/api/logs?after=x", None, {}),
        (400, "/api/menu?player=%ff", None, {}),
        (404, "/api/mods/nothing/reload", {}, {}),
        (404, "/api/mods/m/status", {}, {}),
        (405, "/api/mods/m/disable", None, {}),
        (404, "/page/..%2fplugin.py", None, {}),
    ]:
        status, reply = console.http(path, body, **headers)
        assert (status, "error" in reply) == (expected, True), path
    assert (console.host.state("m"), len(console.rig.seen)) == ({"n": 1}, before)


def test_a_closed_side_wrong_passwords_floods_and_outsize_messages_are_refused(console):
    async def script(connect):
        async def refusal(**hello):
            return (await (await connect(**hello)).next("error"))["message"]

        assert "closed" in await refusal(side="neutral", password="")
        guesses = [await refusal(side="blue", password=str(guess)) for guess in range(6)]
        assert ["too many" in each for each in guesses] == [False] * 5 + [True]
        red = await connect(**RED)
        await red.socket.send_str("[[[")
        assert "malformed" in (await red.next("error"))["message"]
        for _ in range(40):
            await red.send("view")
        assert "slow down" in (await red.next("error"))["message"]
        other = await connect(**RED)
        await other.send("chat", text="x" * 5000)
        async with asyncio.timeout(20):
            while (await other.socket.receive()).type is aiohttp.WSMsgType.TEXT:
                pass

    console.talk(script)
    assert console.rig.events("chat") == []


def test_a_stalled_client_holds_up_nobody(rig):
    async def script(connect):
        stalled, live = await connect(**RED), await connect(**RED)
        stalled.socket._conn.transport.pause_reading()
        for _ in range(40):  # far more than the sockets' buffers hold
            await live.next("picture")
            live.heard.clear()
        stalled.socket._conn.transport.abort()
        return len((await live.next("picture"))["contacts"])

    settings = {"picture.max_loop_unit": 2000, "picture.minimum_frame_update": 0, "picture.update_time": 0.1}
    assert Console(rig, [unit(f"U{index}") for index in range(2000)], settings).talk(script) == 2000


def test_a_side_cannot_count_the_enemys_marks_by_their_ids(console):
    def mark(key, side):
        console.host.use("ui").mark(key, {"position": {"x": 0, "z": 0}, "text": key, "side": side})

    for key, side in [("a", "blue"), ("b", "red"), ("c", "blue"), ("d", "blue"), ("e", "red")]:
        mark(key, side)

    async def script(connect):
        seen = await (await connect(**RED)).next("marks", lambda message: len(message["marks"]) == 2)
        return {each["text"]: each["id"] for each in seen["marks"]}

    assert console.talk(script) == {"b": 1, "e": 2}


def test_a_change_of_projection_reaches_those_who_are_signed_in(rig):
    class Theatre:
        longitude = 30

        @hookimpl
        def join_world(self, world):
            self.tell = world.tell

        @hookimpl
        def on_tick(self):
            self.tell(facts.Mapped(Theatre.longitude and f"+proj=tmerc +lon_0={Theatre.longitude} +ellps=WGS84"))

    async def script(connect):
        red, found = await connect(**RED), []
        for then in (-60, None):
            await red.next("geography", lambda message: message["projected"])
            await red.send("where", points={"origin": [0, 0]})
            found.append((await red.next("where"))["places"]["origin"]["longitude"])
            Theatre.longitude = then
        await red.next("geography", lambda message: not message["projected"])
        return found

    assert Console(rig, UNITS, plugins={"theatre": Theatre}).talk(script) == pytest.approx([30, -60])


def test_a_dead_worker_is_restarted_on_its_port_and_knows_what_the_last_one_knew(console):
    console.host.use("ui").mark("k", {"position": {"x": 0, "z": 0}})
    console.host.use("picture").change_symbol({"side": "red", "unit": "Seen", "label": "kept"})
    os.kill(console.http("/api/stats")[1]["worker_pid"], getattr(signal, "SIGKILL", signal.SIGTERM))
    console.until(console.rig.warnings)

    async def script(connect):
        while True:
            try:
                red = await connect(**RED)
            except aiohttp.ClientError:
                await asyncio.sleep(0.1)
            else:
                await red.next("picture", lambda picture: "kept" in json.dumps(picture))
                return await (await connect(**RED)).next("marks", lambda message: message["marks"])

    assert len(console.talk(script)["marks"]) == 1
    assert console.http("/api/stats")[1]["worker_restarts"] == 1


def test_a_taken_port_moves_to_a_free_one(rig):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        console = Console(rig, UNITS, {"console.port": taken.getsockname()[1]})
        assert not console.url.endswith(f":{taken.getsockname()[1]}")
    assert console.http("/api/status")[0] == 200


def test_a_changed_password_sends_its_controllers_away(rig):
    rig.write("mission.toml", "[console.passwords]\nneutral = 'old'")
    console = Console(rig, UNITS)

    async def script(connect):
        page = await connect(side="neutral", password="old")
        await page.next("picture")
        rig.write("mission.toml", "[console.passwords]\nneutral = 'new'")
        async with aiohttp.request(
            "POST", f"{console.url}/api/reload", headers={"Authorization": f"Bearer {console.token}"}
        ):
            pass
        return await page.next("error")

    assert "password has changed" in console.talk(script)["message"]


def test_huge_events_do_not_cost_the_worker_and_a_mistyped_password_is_not_logged(console):
    console.rig.save("big.lua", 'local s = ("x"):rep(4e6); for _ = 1, 20 do hp.emit("big.one", s) end')
    console.rig.write("mission.toml", "[console.passwords]\nneutral = 1234.5678")
    console.host.reload()
    assert console.http("/api/stats")[1]["worker_restarts"] == 0
    assert ("must be text" in console.rig.failure().message, "1234" in console.rig.failure().message) == (True, False)


def test_a_dead_units_label_does_not_pass_to_its_namesake(console):
    console.host.use("picture").change_symbol({"side": "red", "unit": "Seen", "label": "old"})
    console.host.use("world").destroy("Seen")
    console.host.use("world").spawn(unit("Seen", "blue", x=1234))

    async def script(connect):
        return await (await connect(**RED)).next("picture", lambda picture: "1234" in json.dumps(picture["contacts"]))

    assert console.talk(script)["contacts"][-1]["label"] == ""
