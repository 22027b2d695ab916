import pytest

import rule_examples
from hardpoint import HardpointError
from support import on_start, unit

WORLD = 'local world = hp.use("world") '
FRIENDS = [unit("A", player="Ann"), unit("B", x=1, player="Bob"), unit("E", "blue", x=2)]


def allows(rig, player, action, **details):
    return rig.host.use("_world_players").attempt(player, action, details)


def test_the_simulation_decides_the_shared_examples(rig):
    id_of = "id-{}".format
    host = rig.open(rule_examples.SEATS + rule_examples.TARGETS, rule_examples.settings_for(id_of))
    world, players = host.use("world"), host.use("_world_players")
    for name, side in rule_examples.SIDES.items():
        players.connect(name, id_of(name))
        world.spawn(unit(name, side, player=name))
    players.connect("Eve", id_of("Eve"))
    players.disconnect("Eve")

    def attempt(action, player, *what):
        details = (
            {"position": dict(zip("xz", what, strict=True))} if len(what) == 2 else {"unit": what[0]} if what else {}
        )
        return players.attempt(player, action, details)

    everything = {"connect", "seat", "chat", "harm", "dig", "place", "zone"}
    rule_examples.play(rig, id_of, attempt, everything, lambda: host.advance(0.1))


@pytest.mark.parametrize(
    ("call", "problem"),
    [
        ('"digg"', "dig"),
        ('"dig", { zone = "Bsae" }', "there is no zone 'Bsae'. Did you mean 'Base'?"),
        ('"dig", { zone = "Escort" }', "follows a unit"),
        ('"dig", { zones = "Base" }', "'zone'"),
        ('"dig", { unless = { role = "vetran" } }', "Did you mean 'veteran'?"),
        ('"dig", { unless = { zone = "Base" } }', "zone"),
        ('"dig", { friendly = true }', "cannot have `friendly`, which is for: harm"),
        ('"chat", { groups = { "A" } }', "cannot have `groups`"),
        ('"connect", { unless = { side = "red" } }', "cannot have `side`"),
        ('"chat", { players = "Ann" }', "players"),
        ('"chat", { players = (function(t) for n = 1, 900 do t[n] = ("я"):rep(200) end return t end)({}) }', "256 KiB"),
    ],
)
def test_a_bad_rule_is_an_error_at_the_mods_line(rig, call, problem):
    rig.mod("m.lua", f"{WORLD}\nworld.forbid({call})")
    zones = [{"name": "Base", "x": 0, "z": 0, "radius": 5}, {"name": "Escort", "follows": "A", "radius": 5}]
    rig.open(FRIENDS, {"world.zones": zones, "world.roles": {"veteran": []}})
    assert "m.lua:2: " in rig.failure().message
    assert problem in rig.failure().message


def test_a_rule_goes_with_its_mod_and_outlasts_a_reload_that_fails(rig):
    rig.mod("m.lua", WORLD + 'world.forbid("chat", { players = {} }) world.forbid("dig")')
    rig.open(FRIENDS)
    rig.save("m.lua", WORLD + 'world.forbid("place") error("no")')
    assert [allows(rig, "Ann", action) for action in ("chat", "dig", "place")] == [True, False, True]
    rig.save("m.lua", WORLD + 'world.forbid("place")')
    assert [allows(rig, "Ann", action) for action in ("dig", "place")] == [True, False]


def test_a_mod_with_the_most_rules_can_reload_and_one_more_is_an_error(rig):
    rig.mod("m.py", on_start('for _ in range(1000): hp.use("world").forbid("dig")'))
    rig.open().reload("m")
    assert not rig.failures()
    rig.save("m.py", on_start('for _ in range(1001): hp.use("world").forbid("dig")'))
    assert "a mod may have 1,000 rules" in rig.failure().message


def test_a_rule_follows_its_zone_and_its_mod_hears_when_that_goes(rig):
    world = rig.open(FRIENDS).use("world")
    world.add_zone({"name": "Base", "x": 0, "z": 0, "radius": 5})
    world.forbid("dig", {"zone": "Base"})
    zone = world.add_zone({"name": "Base", "x": 50, "z": 0, "radius": 5})
    assert [allows(rig, "Ann", "dig", position={"x": x, "z": 0}) for x in (0, 50)] == [True, False]
    zone.cancel()
    rig.host.advance(1)
    assert allows(rig, "Ann", "dig", position={"x": 50, "z": 0})
    assert [each.reason for each in rig.events("order_failed")] == [
        "the rule's zone 'Base' has gone, or now follows a unit"
    ]


def test_a_player_who_keeps_trying_is_told_once_a_second(rig):
    rig.open(FRIENDS).use("world").forbid("dig", {"message": "No."})
    for _ in range(25):
        assert not any(allows(rig, "Ann", "dig") for _ in range(10))
        rig.host.advance(0.1)
    assert len(rig.events("action_refused")) == 3
    assert [(each.player, each.text) for each in rig.events("message")] == [("Ann", "No.")] * 3


def test_harm_that_is_blamed_on_a_player_obeys_the_rules(rig):
    world = rig.open(FRIENDS).use("world")
    world.forbid("harm", {"friendly": True})
    assert not world.damage("B", 0.5, {"by": "A"})
    assert not world.destroy("B", {"by_player": "Ann"})
    assert world.explode({"x": 0, "z": 0}, 100, {"by": "A"}) == ("E",)
    assert world.damage("B", 0.25)
    assert {each.name: each.life for each in world.units()} == {"A": 1, "B": 0.75}


def test_a_muted_player_can_still_give_commands(rig):
    host, heard = rig.open(FRIENDS), []
    host.use("world").forbid("chat")
    host.use("ui").command("sorry", lambda *args: heard.append(args))
    for text in ("hello", "-other", "/sorry all"):
        host.use("picture").say("Ann", text)
    assert ([each.text for each in rig.events("chat")], heard) == (["-sorry all"], [("Ann", "all")])


@pytest.mark.parametrize(
    ("attempt", "problem"),
    [
        (("Bbo", "dig", None), "there is no player 'Bbo'"),
        (("Bob", "harm", None), "give `unit`"),
        (("Bob", "harm", {"unit": "Z"}), "there is no unit 'Z'"),
        (("Bob", "dig", {"x": 1}), "^attempt: details.x"),
        (("Bob", "digg", None), "^attempt: action"),
    ],
)
def test_a_slip_in_an_attempt_does_not_pass_for_allowed(game, attempt, problem):
    game.open(units=FRIENDS).use("world").forbid("harm", {"friendly": True})
    with pytest.raises(HardpointError, match=problem):
        game.attempt(*attempt)
