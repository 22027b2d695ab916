from hardpoint_plugins.kit.testing import Game


def test_a_defender_who_destroys_every_raider_wins(game: Game) -> None:
    for size in (1, 2, 3):
        game.run_until("milestone_reached", {"name": "Wave"})
        game.advance(10)
        raiders = game.use("world").units({"side": "red"})
        assert len(raiders) == size
        for raider in raiders:
            game.destroy(raider.name)
    assert game.run_until("mission_ended").outcome == "won"
    assert game.panels("You") == ["Wave 3 of 3. Destroyed: 6 of 6"]


def test_the_base_falls_if_nobody_shoots(game: Game) -> None:
    assert game.run_until("mission_ended").outcome == "lost"
