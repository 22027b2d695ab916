import pytest

from hardpoint import HardpointError
from support import point, unit


@pytest.fixture
def world(rig):
    hawk = unit("Hawk", "blue", "helicopter", x=-3000, y=300, player="Ann")
    return rig.open([hawk, unit("Tank", player="Bob"), unit("Truck", x=4.5), unit("Far", x=7)]).use("world")


def test_a_death_names_who_was_in_it_and_who_did_it(rig, world):
    assert world.destroy("Tank", {"by": "Hawk", "weapon": "gun"})
    (death,) = rig.events("unit_destroyed")
    assert (death.player, death.by, death.by_player, death.weapon) == ("Bob", "Hawk", "Ann", "gun")
    assert death.describe() == "Tank (red vehicle) was destroyed by Hawk (gun)"


def test_a_dead_shooter_keeps_its_players_credit(rig, world):
    world.destroy("Hawk")
    world.destroy("Tank", {"by": "Hawk"})
    assert rig.events("unit_destroyed")[-1].by_player == "Ann"


def test_removal_is_no_death(rig, world):
    assert (world.remove("Truck"), world.remove("Truck")) == (True, False)
    assert [(each.reason, each.by) for each in rig.events("unit_destroyed")] == [("removed", None)]


def test_ten_tenths_of_damage_destroy(rig, world):
    for _ in range(9):
        assert world.damage("Truck", 0.1, {"by": "Hawk"})
    assert world.unit("Truck").life == 0.1
    world.damage("Truck", 0.1, {"by": "Hawk"})
    assert rig.names()[-2:] == ["unit_hit", "unit_destroyed"]
    assert (rig.events("unit_hit")[-1].life, rig.events("unit_destroyed")[0].by_player) == (0, "Ann")
    assert not world.damage("Truck", 0.1)


def test_a_blast_kills_near_hurts_further_out_and_spares_the_rest(rig, world):
    assert world.explode({"x": 0, "z": 0}, 1, {"by": "Hawk"}) == ("Tank", "Truck")
    assert (world.unit("Tank"), world.unit("Truck").life, world.unit("Far").life) == (None, 0.5, 1)
    assert [hit.by for hit in rig.events("unit_hit")] == ["Hawk", "Hawk"]
    assert world.explode({"x": 7, "z": 0}, 0) == ()


def test_a_radar_that_is_off_shows_the_picture_nothing(rig):
    host = rig.open([unit("Radar", "blue", detection_range=50_000), unit("Mig", kind="plane", x=9000, y=2000)])

    def seen_with(on):
        assert host.use("world").set_emission("Radar", on)
        host.advance(5)
        return [contact.unit for contact in host.use("picture").contacts("blue")]

    assert (seen_with(False), seen_with(True)) == (["Radar"], ["Radar", "Mig"])


def test_bearing_and_distance_take_names_points_and_the_dead(world):
    assert world.bearing("Tank", {"x": 0, "z": -10}) == 270
    world.destroy("Tank")
    assert (world.bearing("Far", "Tank"), world.distance("Tank", point(3, 4, 0))) == (180, 5)


def test_an_aircraft_takes_off_and_lands_on_a_ship(rig):
    route = [{"x": 2000, "y": 200, "z": 0, "speed": 100}, {"x": 4000, "y": 0, "z": 0}]
    host = rig.open([unit("Jet", kind="plane", route=route, player="Ann"), unit("Carrier", kind="ship", x=4000)])
    flying = [host.use("world").unit("Jet").in_air]
    for seconds in (1, 60):
        host.advance(seconds)
        flying.append(host.use("world").unit("Jet").in_air)
    assert flying == [False, True, False]
    told = rig.events("unit_took_off") + rig.events("unit_landed")
    assert [(each.unit, each.player, each.place) for each in told] == [("Jet", "Ann", None), ("Jet", "Ann", "Carrier")]


def test_what_a_ship_carries_moves_and_turns_with_it_until_it_is_moved(rig):
    ship = unit("Ship", kind="ship", route=[{"x": 0, "z": 1000, "speed": 10}])
    host = rig.open([unit("Crate", kind="static", follows="Ship", offset=point(50, 20, 0)), ship])
    world = host.use("world")
    host.advance(10)
    at = world.unit("Crate").position
    assert (at.x, at.y, at.z) == pytest.approx((0, 20, 150))
    world.move("Crate", point(1, 2, 3))
    world.route("Ship", [{"x": 500, "z": 0}])
    host.advance(10)
    assert world.distance("Crate", point(1, 2, 3)) == 0


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ('world.remove("Tnak")', "Did you mean 'Tank'?"),
        ('world.damage("Tnak", 1)', "Did you mean 'Tank'?"),
        ('world.set_emission("Tnak", true)', "Did you mean 'Tank'?"),
        ('world.distance("Tank", "Tnak")', "Did you mean 'Tank'?"),
        ('world.destroy("Tank", { by = "Tnak" })', "Did you mean 'Tank'?"),
        ('world.in_zone("Tank", "Brige")', "Did you mean 'Bridge'?"),
        ('world.units({ zone = "Brige" })', "Did you mean 'Bridge'?"),
        ('world.add_zone({ name = "Z", radius = 5, follows = "Tnak" })', "Did you mean 'Tank'?"),
        ('world.add_zone({ name = "Z", x = 0, z = 0 })', "give it a radius"),
        ('world.add_zone({ name = "Bridge", x = 0, z = 0, radius = 1 })', "belongs to the mission"),
        ('world.can("spwan")', "Did you mean 'spawn'?"),
        ('hp.use("ui").smoke({ x = 0, z = 0 }, "gren")', "Did you mean 'green'?"),
        ('hp.use("ui").flare({ x = 0, z = 0 }, "yelow")', "Did you mean 'yellow'?"),
        ('hp.use("ui").command("two words", print)', "one word"),
        ('hp.use("weapons").fire("Tank", { traget = "Tank" })', "Did you mean 'target'?"),
        ('hp.use("weapons").fire("Tank", { target = "Tnak" })', "Did you mean 'Tank'?"),
        ('hp.use("weapons").fire("Tank", { code = 12 })', "four digits"),
        ('hp.use("weapons").fire("Tank", {})', "exactly one of"),
    ],
)
def test_a_slip_is_an_error_at_the_callers_line(rig, call, said):
    rig.mod("m.lua", f'local world = hp.use("world")\n{call}')
    rig.open([unit("Tank")], {"world.zones": [{"name": "Bridge", "x": 0, "z": 0, "radius": 5}]})
    assert (rig.failure().line, said in rig.failure().message) == (2, True), rig.failure().message


def test_the_simulation_can_do_everything_and_a_player_is_their_own_id(world):
    assert (world.can("spawn"), world.can("explode"), world.player_id("Ann")) == (True, True, "Ann")
    with pytest.raises(HardpointError, match="at least 0"):
        world.damage("Tank", -1)


def test_a_weapons_kill_goes_to_the_player_who_fired_it(rig, world):
    rig.host.use("weapons").fire("Hawk", {"target": "Tank"})
    world.leave("Ann")
    world.join("Eve", "Hawk")
    rig.host.advance(11)
    assert {each.by_player for each in rig.events("unit_hit") + rig.events("unit_destroyed")} == {"Ann"}


def test_no_damage_is_no_hit(rig, world):
    assert world.damage("Tank", 0)
    assert rig.events("unit_hit") == []


def test_a_released_call_on_a_misspelt_unit_gives_false_and_warns_once(rig, world):
    world.destroy("Truck")
    assert (world.destroy("Truck"), world.destroy("Tnak"), world.destroy("Tnak")) == (False, False, False)
    (warning,) = rig.warnings()
    assert "destroy did nothing: there is no unit 'Tnak'. Did you mean 'Tank'?" in warning


def test_a_late_unit_respawns_at_once_from_its_description(rig):
    world = rig.open([unit("L", late=True)]).use("world")
    world.activate("L")
    spec = world.spawned_as("L")
    world.destroy("L")
    world.spawn(spec)
    assert world.names() == ("L",)


def test_a_unit_that_was_removed_before_it_came_is_still_known(rig):
    world = rig.open([unit("L", late=True)]).use("world")
    assert (world.remove("L"), world.remove("L"), world.activate("L")) == (True, False, False)


def test_a_player_who_joins_after_the_launch_is_not_to_blame(rig):
    host = rig.open([unit("Jet", "blue", "plane", y=900), unit("Far", x=3000)])
    host.use("weapons").fire("Jet", {"target": "Far"})
    host.use("world").join("Ann", "Jet")
    host.advance(20)
    assert [(each.by, each.by_player, each.by_side) for each in rig.events("unit_destroyed")] == [("Jet", None, "blue")]
