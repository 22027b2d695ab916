import pytest

from hardpoint import HardpointError, convert, hookimpl
from hardpoint_plugins.world import Point, Position, Scenario, Source, UnitSpec, Zone, facts, orders
from support import point, unit


class Game(Source):
    """A third party's live game, which tells what the test puts in `news`."""

    scenario = Scenario((convert(unit("Jet", "blue", "plane", player="Bob"), UnitSpec, "Jet"),))
    accepts = ("destroy",)

    def __init__(self):
        self.news, self.taken = [], []

    def advance(self, tell):
        while self.news:
            tell(self.news.pop(0))

    def take(self, order, mod):
        self.taken.append((order, mod))


@pytest.fixture
def game(rig):
    game = Game()

    class Plugin:
        @hookimpl
        def open_world_source(self, source):
            return game

    def tell(*news):
        game.news += news
        rig.host.step(0.05)

    game.tell = tell
    allow = {"m": ["destroy"], "host": "all"}
    rig.open([unit("Local")], {"world.source": "test://", "world.allow": allow}, plugins={"game": Plugin})
    return game


def test_an_order_goes_to_the_game_only_once_the_start_has_worked(rig, game):
    rig.save("m.lua", 'assert(hp.use("world").destroy("Jet"))\nerror("oops")')
    assert game.taken == []
    rig.save("m.lua", 'assert(hp.use("world").destroy("Jet"))')
    ((order, mod),) = game.taken
    assert (type(order), order.unit, mod, rig.host.use("world").is_dead("Jet")) == (orders.Destroy, "Jet", "m", False)
    game.tell(facts.Refused("m", "destroy", "Jet", "a player is in it"))
    assert [each.describe() for each in rig.events("order_failed")] == ["m's destroy of Jet failed: a player is in it"]


def test_what_the_game_does_not_accept_leaves_its_units_alone(rig, game):
    world = rig.host.use("world")
    assert (world.can("destroy"), world.can("explode"), world.damage("Jet", 1)) == (True, False, False)
    assert (world.explode(point(0, 0, 0), 10), world.unit("Jet").life) == ((), 1)
    assert rig.warnings()[0] == "host's damage did nothing: this game cannot do that."


@pytest.mark.parametrize("steal", [lambda w: w.spawn(unit("New", player="Bob")), lambda w: w.join("Bob", "Truck")])
def test_a_player_who_flies_in_the_game_cannot_be_put_elsewhere(rig, game, steal):
    game.tell(facts.Appeared(convert(unit("Truck"), UnitSpec, "Truck")))
    world = rig.host.use("world")
    with pytest.raises(HardpointError, match="Bob is in 'Jet' in a recording or a live game"):
        steal(world)
    assert (world.player("Bob").name, world.names()) == ("Jet", ("Jet", "Local", "Truck"))


def test_the_games_combat_is_told_with_its_blame(rig, game):
    game.tell(facts.Identified("Bob", "ab12"), facts.Fired("k", "AIM-9", "Jet", Position(0, 0, 0), Position(100, 0, 0)))
    rig.host.advance(1)
    assert rig.host.use("weapons").in_flight()[0].position.x == pytest.approx(100)
    game.tell(
        facts.WeaponGone("k"), facts.Hit("Jet", 0.5), facts.Gone("Jet", "destroyed"), facts.Gone("Local", "destroyed")
    )
    assert [(each.weapon, each.by_player) for each in rig.events("weapon_fired")] == [("AIM-9", "Bob")]
    assert (rig.host.use("world").names(), rig.host.use("world").player_id("Bob")) == (("Local",), "ab12")


def test_flight_is_judged_from_moves_where_the_game_does_not_say(rig, game):
    for y, speed in [(0, 0), (3, 15), (40, 80), (900, 200), (2, 60), (7, 10)]:
        game.tell(facts.Moved("Jet", Position(0, y, 0), Position(speed, 0, 0), 0, rig.host.now(), 0))
    assert [name for name in rig.names() if name.startswith("unit_")] == ["unit_took_off", "unit_landed"]


def test_flight_is_judged_by_speed_over_the_ground_as_stored_journals_expect(rig, game):
    for velocity in (Position(80, 0, 0), Position(0, 80, 0), Position(-80, 0, 0)):
        game.tell(facts.Moved("Jet", Position(0, 900, 0), velocity, 0, rig.host.now(), 0))
    assert [name for name in rig.names() if name.startswith("unit_")] == ["unit_landed", "unit_took_off"]


def test_the_games_chat_clicks_and_marks_reach_mods(rig, game):
    rig.save("m.lua", 'hp.use("ui").command("go", function(_, rest) hp.log(rest) end)\nhp.use("ui").menu("A", hp.log)')
    game.tell(
        facts.Clicked("Bob", ("A",)), facts.Clicked("Bob", ("Gone",)), facts.Chatted("Bob", "blue", "-go now"),
        facts.Marked("game", "1", Point(x=1, z=2), "here", "blue", "Bob"),
    )  # fmt: skip
    assert (rig.logs("m"), [mark.author for mark in rig.host.use("ui").marks()]) == (["Bob", "now"], ["Bob"])
    game.tell(facts.Unmarked("game", "1"))
    assert (rig.host.use("ui").marks(), rig.failures()) == ((), [])


def calls(game):
    return [(order.call, mod) for order, mod in game.taken]


def allow(rig, text):
    rig.write("mission.toml", f"[world.allow]\n{text}")
    rig.host.reload()


def test_permission_is_by_mod_and_call_and_applies_when_saved(rig, game):
    game.accepts, game.state = orders.CALLS, "running"
    body = 'local w = hp.use("world"); hp.log(w.can("route")); w.route("Jet", {}); w.route("Jet", {}); w.set_flag("f")'
    rig.save("waves.lua", body)
    assert (calls(game), rig.host.use("world").flag("f")) == ([], 1)
    assert [text.splitlines()[-1] for text in rig.warnings()] == ['waves = ["route"]', 'waves = ["route", "set_flag"]']
    allow(rig, 'waves = ["route"]\n"*" = "all"')
    rig.host.reload("waves")
    assert (calls(game), rig.logs("waves")) == ([("route", "waves")] * 2 + [("set_flag", "waves")], ["false", "true"])
    allow(rig, 'waves = ["rout"]')
    assert "Did you mean 'route'?" in rig.failure().message


def test_a_mod_cannot_borrow_a_plugins_permission(rig, game):
    game.accepts, game.state = orders.CALLS, "running"
    allow(rig, 'milestones = "all"\ndcs = "all"\nweapons = "all"')
    rig.save("sly.lua", """hp.use("dcs").set_flag("f", 1); hp.use("weapons").fire("Local", { target = "Jet" })
        hp.use("milestones").define({ { name = "m", at = 0, remove = "Jet", units = { Jet = { x = 9, z = 9 } } } })""")  # fmt: skip
    rig.host.advance(2)
    assert (calls(game), len(rig.warnings())) == ([], 5)


def test_calls_return_as_in_the_simulation_while_the_game_has_yet_to_answer(rig, game):
    game.accepts, world = orders.CALLS, rig.host.use("world")
    assert (world.spawn(unit("New")).name, world.spawn(unit("New", x=5)).position.x, world.unit("New")) == ("New", 0, None)  # fmt: skip
    assert (world.route("New", []), world.remove("Jet"), world.remove("Jet")) == (True, True, False)
    world.spawn(unit("Jet"))
    game.tell(facts.Refused("host", "spawn", "New", "unknown type"))
    assert not world.route("New", [])
    assert [call for call, _ in calls(game)] == ["spawn", "route", "remove", "spawn"]


def test_the_games_late_groups_and_zones_are_its_own_and_go_with_the_round(rig, game):
    game.accepts, world = orders.CALLS, rig.host.use("world")
    game.tell(facts.Expected(convert(unit("L", late=True), UnitSpec, "L")), facts.Zoned(Zone("Z", 0, 0, 5)))
    assert (world.activate("L"), world.route("L", []), world.unit("L"), len(world.zones())) == (True, True, None, 1)
    game.tell(facts.RoundBegan())
    assert (calls(game), world.group("L"), world.zones()) == ([("activate", "host"), ("route", "host")], None, ())


def test_poses_become_routes(rig, game):
    game.accepts = orders.CALLS
    poses = [{"name": str(at), "at": at, "units": {"Jet": {"x": x, "z": 0}}} for at, x in ((10, 1000), (20, 3000))]
    rig.host.use("milestones").define(poses)
    rig.host.advance(9)
    game.tell(facts.Moved("Jet", Position(1000, 0, 0), Position(0, 0, 0), 0, 9, 0))
    rig.host.advance(30)
    assert [(o.waypoints[0].x, round(o.waypoints[0].speed, -1)) for o, _ in game.taken] == [(1000, 100), (3000, 200)]
