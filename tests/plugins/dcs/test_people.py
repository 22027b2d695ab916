"""Connections, slots, chat, rules and panels, on the stand-in."""

import pytest

import rule_examples
from hardpoint import HardpointError
from hardpoint_plugins.bridge import screens
from support import ROOT, hardpoint

SLOTS = {"Tomcat 1": (2, "12"), "Fishbed 1": (1, "13")}
ALLOW = {"world.allow": {"*": "all"}}
GUARD = """
local world = hp.use("world")
world.forbid("seat", { groups = { "Tomcat" }, message = "Not that one." })
world.forbid("connect", { players = { "id-eve" } })
hp.use("ui").command("Счёт", function(player, rest) hp.log(player .. rest) end, { help = "the score" })
"""


@pytest.fixture(autouse=True)
def slots(server):
    server.call("add_slot", 12, "Tomcat 1", "Tomcat", "blue")
    server.call("add_slot", 13, "Fishbed 1", "Fishbed", "red")


def link(rig, server, settings=ALLOW, **options):
    """Gives the world, and a function that waits until the game and the host have caught up with each other."""
    host = rig.open(settings=server.settings | settings, **options)
    settle = rule_examples.settler(rig, host.use("dcs").missions)
    settle()
    return host.use("world"), settle


def texts(server, player):
    return [each["text"] for each in server.run("return messages") if each["to"] == player]


def test_the_hook_decides_the_shared_examples(rig, server):
    id_of = "id-{}".format
    ids = {name: server.call("arrive", name, id_of(name)) for name in rule_examples.SIDES}
    _, settle = link(rig, server, rule_examples.settings_for(id_of))

    def attempt(action, player, seat=None):
        if action == "connect":
            server.run(f"disconnect({ids.pop(player)})") if player in ids else None
            ids[player] = server.call("arrive", player, id_of(player))
            return bool(ids[player] or ids.pop(player))
        ids[player] = ids.get(player) or server.call("arrive", player, id_of(player))
        if action == "seat":
            return server.call("take_slot", ids[player], 0, "") and server.call("take_slot", ids[player], *SLOTS[seat])
        server.run(f"people[{ids[player]}].side = {1 if player == 'Ann' else 2}")
        return server.call("say", ids[player], "hello")

    rule_examples.play(rig, id_of, attempt, {"connect", "seat", "chat"}, settle)


def test_players_come_take_seats_and_are_sent_away(rig, server):
    ann = server.call("arrive", "Ann", "id-ann")
    server.call("take_slot", ann, 2, "12")
    world, settle = link(rig, server)
    bob = server.call("arrive", "Bob", "id-bob")
    server.call("take_slot", bob, 1, "13")
    rig.until(lambda: world.player("Bob"))
    server.call("take_slot", server.call("arrive", "Goose", "id-goose"), 2, "12_2")
    rig.until(lambda: world.player_side("Goose") == "blue")
    assert {each.player: each.cause for each in rig.events("player_joined")} == {
        "Pilot": "found", "Ann": "found", "Bob": "seated",
    }  # fmt: skip
    assert [world.set_side("Ann", "red"), world.heal("Tomcat 1"), world.can("forbid", "harm")] == [False] * 3
    assert [world.leave("Goose"), world.leave("Ann"), world.kick("Bob", 'No "%s" ]]')] == [True] * 3
    rig.until(lambda: world.players() == ("Pilot",))
    settle()
    assert {name: world.player_side(name) for name in world.connected()} == {
        "Pilot": "blue", "Ann": "neutral", "Goose": "neutral",
    }  # fmt: skip
    assert server.run("return turned_away") == [["Bob", 'No "%s" ]]']]
    assert [each.call for each in rig.events("order_failed")] == ["set_side", "heal"]


def test_rules_and_kicks_need_permission_which_a_save_gives_or_takes(rig, server):
    rig.mod("guard.lua", GUARD)
    ann = server.call("arrive", "Ann", "id-ann")
    world, _ = link(rig, server, {}, watch=True)
    assert [world.kick("Ann"), server.call("take_slot", ann, 2, "12")] == [False, True]
    assert 'guard = ["forbid"]' in rig.warnings()[0]
    for allowed, gets_in in (('"forbid"', False), ("", True)):
        rig.write("mission.toml", f"[world.allow]\nguard = [{allowed}]")
        rig.until(lambda gets_in=gets_in: bool(server.call("arrive", "Eve", "id-eve")) == gets_in)


def test_rules_and_commands_hold_through_reloads_a_new_mission_and_no_host(rig, server):
    rig.mod("guard.lua", GUARD)
    ann = server.call("arrive", "Ann", "id-ann")
    link(rig, server)
    for _ in range(20):
        rig.host.reload("guard")
        rig.host.step(0.05)
        assert not server.call("take_slot", ann, 2, "12")
    rig.host.close()
    server.run("begin_loading() finish_loading()")
    assert [server.call("take_slot", ann, 2, "12_2"), server.call("arrive", "Eve", "id-eve")] == [False, None]
    assert not server.call("say", ann, "-СЧЁТ secret")
    assert server.run("return whispers")[-1] == [
        "Ann",
        "That command does nothing now, since the mission's host is not running.",
    ]
    (rig.mods / "guard.lua").unlink()
    link(rig, server)
    assert server.call("take_slot", ann, 2, "12")


def test_a_rule_that_rests_on_a_mods_state_has_no_gap_as_the_host_starts_again(rig, server):
    rig.mod(
        "m.lua",
        """
        local function bar() hp.use("world").forbid("connect", { players = { "id-eve" } }) end
        if hp.state.barred then bar() end
        hp.on("test.bar", function() hp.state.barred = true bar() end)
        """,
    )
    _, settle = link(rig, server, persist=True)
    rig.host.emit("test.bar")
    settle()
    rig.host.close()
    host, answers = rig.open(settings=server.settings | ALLOW, persist=True), []

    def is_linked_and_still_bars():
        host.use("dcs").missions(lambda *answer: answers.append(answer))
        assert server.call("arrive", "Eve", "id-eve") is None
        return len(answers) > 20

    rig.until(is_linked_and_still_bars)


def test_a_flood_of_attempts_floods_neither_the_player_nor_the_host(rig, server):
    rig.mod("guard.lua", GUARD)
    ann = server.call("arrive", "Ann", "id-ann")
    _, settle = link(rig, server)
    server.run(f'for n = 1, 2000 do take_slot({ann}, 2, "12") arrive("Eve " .. n, "id-eve") end')
    settle()
    assert 0 < len(server.run("return whispers")) < 10
    assert 50 <= len(rig.events("action_refused")) < 500


def test_other_hooks_refusals_stand_and_their_yes_lifts_no_rule(rig, server):
    rig.mod("guard.lua", GUARD)
    ann = server.call("arrive", "Ann", "id-ann")
    link(rig, server)
    names = "onPlayerTryConnect", "onPlayerTryChangeSlot"
    server.run(" ".join(f"later_hook.{name} = function() return false, 'theirs' end" for name in names))
    server.run("later_hook.onPlayerTrySendChat = function() return '' end")
    assert [server.call("arrive", "Bob", "b"), server.call("take_slot", ann, 1, "13"), server.call("say", ann, "hi")] == [None, False, False]  # fmt: skip
    server.run(" ".join(f"earlier_hook.{name} = function() return true end" for name in names))
    assert [server.call("arrive", "Eve", "id-eve"), server.call("take_slot", ann, 2, "12")] == [None, False]


def test_a_command_is_heard_and_never_shown(rig, server):
    rig.mod("guard.lua", GUARD)
    ann = server.call("arrive", "Ann", "id-ann")
    _, settle = link(rig, server)
    for text in ("-счёт 1", " -СЧёт\xa02", "-help", "-linkme 3", "hello"):
        server.call("say", ann, text)
    settle()
    assert (rig.logs("guard"), server.run("return public_chat")) == (["Ann1", "Ann2"], ["-linkme 3", "hello"])
    assert server.run("return whispers") == [["Ann", "-счёт: the score"]]


def test_a_namesake_gets_none_of_an_admins_rights(rig, server):
    rig.mod("m.lua", 'hp.use("ui").command("reset", function(player) hp.log(player) end, { role = "admin" })')
    ucid = "0123456789abcdef" * 2
    world, settle = link(rig, server, ALLOW | {"world.roles": {"admin": [ucid]}})
    world.forbid("seat", {"units": ["Tomcat 1"], "unless": {"players": [ucid]}})
    ids = [server.call("arrive", *each) for each in (("Ann", ucid), ("Ann", "other"), (ucid, None))]
    settle()
    for id in ids:
        server.call("say", id, "-reset")
    assert [server.call("take_slot", id, 2, "12") for id in reversed(ids)] == [False, False, True]
    server.call("take_slot", ids[1], 1, "13")
    rig.until(lambda: world.player("Ann") and world.player("(2) Ann"))
    assert (world.player("Ann").name, world.player("(2) Ann").name, rig.logs("m")) == ("Tomcat 1", "Fishbed 1", ["Ann"])
    assert server.run("return whispers").count(["Ann", "You cannot use that command."]) == 1


def test_a_command_is_not_run_with_the_rights_of_the_next_to_take_that_name(rig, server):
    rig.mod("m.lua", 'hp.use("ui").command("reset", function(player) hp.log(player) end, { role = "admin" })')
    world, _ = link(rig, server, {"world.roles": {"admin": ["boss"]}})
    server.run('local id = arrive("Ann", "other") say(id, "-reset") disconnect(id) arrive("Ann", "boss")')
    rig.until(lambda: world.has_role("Ann", "admin"))
    assert (len(rig.events("chat")), rig.logs("m")) == (1, [])


def test_a_muted_player_gets_no_line_through(rig, server):
    ann = server.call("arrive", "Ann", "id-ann")
    world, settle = link(rig, server)
    world.forbid("chat")
    settle()
    assert [server.call("say", ann, *each) for each in (["hi"], [".linkme hi"], ["psst", 3])] == [False] * 3


def test_a_roles_menu_entry_goes_while_another_could_press_it(rig, server):
    rig.mod("m.lua", 'hp.use("ui").menu("Wipe", function() end, { role = "admin" })')
    server.call("add_slot", 14, "Tomcat 2", "Tomcat", "blue")
    ann, bob = (server.call("arrive", name, name.lower()) for name in ("Ann", "Bob"))
    server.call("take_slot", ann, 2, "12")
    link(rig, server, {"world.roles": {"admin": ["ann"]}})
    for side, slot, shown in ((0, "", True), (2, "12_2", False), (1, "13", True), (2, "14", False)):
        server.call("take_slot", bob, side, slot)
        rig.until(lambda shown=shown: any(path.endswith("Wipe") for path in server.menu()) == shown)


def test_a_death_is_the_pilots_even_if_they_disconnect_at_once(rig, server):
    ann = server.call("arrive", "Ann", "id-ann")
    server.call("take_slot", ann, 2, "12")
    world, _ = link(rig, server)
    server.run(f'shoot_down("Tomcat 1") disconnect({ann})')
    rig.until(lambda: rig.events("player_disconnected"))
    assert [(each.reason, each.player) for each in rig.events("unit_destroyed")] == [("destroyed", "Ann")]
    assert world.connected() == ("Pilot",)


def test_another_account_that_takes_a_name_unseen_is_a_new_player(rig, server):
    ann = server.call("arrive", "Ann", "id-ann")
    world, settle = link(rig, server)
    rig.host.use("ui").panel("private", "text", {"player": "Ann"})
    server.run(f'begin_loading() disconnect({ann}) arrive("Ann", "other") finish_loading()')
    rig.until(lambda: world.player_id("Ann") == "other")
    settle()
    assert "Ann" in [each.player for each in rig.events("player_disconnected")]
    assert rig.host.use("ui").panels("Ann") == ()


def test_the_pilot_at_the_server_itself_has_their_id_and_no_privilege_is_a_role(rig, server):
    server.run('people[1].name, people[1].ucid = "Boss", "id-boss" take_slot(1, 2, "12")')
    world, _ = link(rig, server, {"world.roles": {"admin": ["id-boss"]}})
    assert (world.player("Boss").name, world.has_role("Boss", "admin")) == ("Tomcat 1", True)
    with pytest.raises(HardpointError, match="there is no role 'server'"):
        world.has_role("Boss", "server")


def test_a_pilot_who_hosts_is_a_player_in_a_slot_or_out_of_it_and_the_hooks_lines_are_not_theirs(rig, server):
    rig.mod("guard.lua", GUARD)
    server.run('people[1].name, people[1].ucid = "Boss", "id-boss"')
    ann = server.call("arrive", "Ann", "id-ann")
    world, settle = link(rig, server)
    assert "Boss" not in world.connected()
    assert [server.call("take_slot", 1, *slot) for slot in ((2, "12"), (1, "13"))] == [False, True]
    rig.until(lambda: world.player("Boss"))
    assert [server.call("say", 1, text) for text in ("hello", "-счёт 1")] == [True, False]
    world.kick("Boss")
    world.leave("Boss")
    rig.until(lambda: not world.player("Boss"))
    for player in ("Ann", "Boss"):
        rig.host.use("ui").message("-счёт 2", {"player": player})
    rig.until(lambda: len(server.run("return whispers")) == 3)
    server.call("say", 1, "-счёт another hook's whisper", ann)
    server.call("say", 1, "watching")
    settle()
    assert [(line.sender, line.side, line.text) for line in rig.events("chat")] == [
        ("Boss", "red", "hello"), ("Boss", "red", "-счёт 1"), ("Boss", "neutral", "watching"),
    ]  # fmt: skip
    assert (rig.logs("guard"), world.player_id("Boss"), "Boss" in world.connected()) == (["Boss1"], "id-boss", True)
    assert ["cannot be kicked" in each.reason for each in rig.events("order_failed")] == [True]


def test_the_last_advice_on_permissions_is_complete(rig, server):
    server.call("arrive", "Ann", "id-ann")
    world, _ = link(rig, server, {})
    world.kick("Ann")
    world.destroy("Hawk")
    assert rig.warnings()[-1].endswith('[world.allow]\nhost = ["kick", "destroy"]')


def test_a_night_with_rules_that_refuse_and_are_refused_replays_the_same(rig, server):
    rig.mod("guard.lua", GUARD + 'hp.on("action_refused", function(e) world.forbid("harm") world.kick(e.player) end)')
    ann = server.call("arrive", "Ann", "id-ann")
    link(rig, server, ALLOW | {"journal.file": "night.journal"})
    server.call("take_slot", ann, 2, "12")
    rig.until(lambda: rig.events("player_disconnected") and rig.events("order_failed"))
    rig.host.close()
    replay = hardpoint("replay", rig.folder / "night.journal", "--diff")
    assert replay.returncode == 0, replay.stdout


def test_a_panel_is_a_message_now_and_then_and_an_entry_in_the_menu(rig, server):
    _, settle = link(rig, server)
    ui = rig.host.use("ui")
    for score in range(5):
        ui.panel("score", f"Score {score}")
        rig.host.advance(1)
        settle()
    rig.until(lambda: screens.MENU_ENTRY in server.menu())
    assert texts(server, "Hawk") == ["Score 0"]
    server.call("click", "Hawk", screens.MENU_ENTRY)
    rig.until(lambda: texts(server, "Hawk") == ["Score 0", "Score 4"])
    ui.panel("score")
    rig.until(lambda: screens.MENU_ENTRY not in server.menu())


def test_marshal_runs_the_server(rig, server):
    server.run(r"mission_file = [[C:\Missions\Dawn raid.miz]]")
    settings = {
        "world.allow": {"marshal": ["forbid", "kick", "dcs.load_mission"]},
        "world.roles": {"veteran": ["id-ann"], "member": ["id-ann", "id-bob"]},
        "marshal.slots": {"Tomcat": "veteran", "dynamic": "member"},
        "marshal.mission_minutes": 10,
        "marshal.warning_minutes": 0.01,
    }
    world, settle = link(rig, server, settings, mods=[ROOT / "mods/marshal"])
    ann, bob, cy = (server.call("arrive", name, f"id-{name.lower()}") for name in ("Ann", "Bob", "Cy"))
    assert [server.call("take_slot", id, 2, slot) for id, slot in ((bob, "12"), (ann, "12"), (bob, "12_2"))] == [False, True, False]  # fmt: skip
    assert [server.call("take_dynamic_slot", id, 2, f"Kutaisi_F-16C_{id}") for id in (cy, bob)] == [False, True]
    rig.until(lambda: world.player("Bob") and texts(server, "Tomcat 1"))
    assert texts(server, "Tomcat 1")[0].startswith("Welcome, Ann.")

    server.call("slay", "Tomcat 1", world.player("Bob").name, "AIM-120C")
    rig.until(lambda: "Bob" not in world.connected())
    settle()
    assert server.call("arrive", "Robert", "id-bob") is None
    notice = "You killed your own side. The ban lasts 30 minutes."
    assert server.run("return turned_away") == [["Bob", notice], ["Robert", notice]]

    server.call("advance", 600)
    rig.until(lambda: server.run("return loading"))
    assert "The next mission begins in 0.01 minutes." in texts(server, "all")
    assert server.run("return mission_file") == r"C:\Missions\Night.MIZ"
    server.call("finish_loading")
    rig.until(lambda: rig.events("round_started"))
    settle()
    assert (world.connected(), server.call("arrive", "Robert", "id-bob")) == (("Ann", "Cy"), None)
    assert (rig.failures(), rig.events("order_failed")) == ([], [])
