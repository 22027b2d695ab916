from hardpoint_plugins.kit.testing import Game


def join(game: Game) -> None:
    game.spawn({"name": "Ann", "side": "blue", "kind": "vehicle", "position": {"x": 0, "z": 0}})
    game.join("Ann", "Ann")


def test_one_bomb_on_the_players_laser_wins(game: Game) -> None:
    game.advance(30)
    join(game)
    game.run_until("milestone_reached", {"name": "Contact"})
    game.use("designations").lase("Ann", 1688, "Fuel truck")
    assert game.run_until("milestone_reached", {"name": "Convoy stopped"}).at < 60
    story = [event.name for event in game.events("milestone_reached")]
    assert story == ["Briefing", "Convoy", "Contact", "Laser on", "Convoy stopped"]
    assert {(death.by, death.weapon) for death in game.events("unit_destroyed")} == {("Viper", "glide bomb")}
    assert not game.events("unit_hit", {"unit": "Ann"})


def test_the_convoy_waits_for_a_slow_player(game: Game) -> None:
    join(game)
    game.advance(300)
    assert len(game.use("world").units({"side": "red", "near": {"x": 0, "z": 0}, "radius": 70})) == 3
