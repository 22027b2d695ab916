from hardpoint_plugins.kit.testing import Game

UNITS = [
    {"name": "Viper", "side": "blue", "kind": "plane", "position": {"x": 0, "y": 1000, "z": 0}},
    {"name": "Tank", "side": "red", "kind": "vehicle", "position": {"x": 5000, "z": 0}},
]


def test_a_missile_flies_on_through_a_reload_and_hits(game: Game) -> None:
    game.open(units=UNITS)
    game.use("designations").lase("Observer", 1688, "Tank")
    game.advance(5)
    game.reload("seeker")
    assert [(each.by, each.target) for each in game.use("weapons").in_flight()] == [("Viper", "Tank")]
    assert game.run_until("seeker.hit") == {"unit": "Tank"}
    assert game.state("seeker")["fired"] == 1
    assert not game.use("weapons").in_flight()


def test_a_missile_misses_when_the_laser_goes_out(game: Game) -> None:
    game.open(units=UNITS)
    game.use("designations").publish("Observer", 1688, {"x": 5000, "z": 0})
    game.advance(20)
    assert game.logs()[-1] == "Missile 1 lost the laser, and missed."
    assert game.unit("Tank")
