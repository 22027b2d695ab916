from hardpoint_plugins.kit.testing import Game


def reached(game: Game) -> list[str]:
    return [event.name for event in game.events("milestone_reached")]


def test_a_quick_win(game: Game) -> None:
    game.run_until("milestone_reached", {"name": "Contact"})
    game.destroy("Guard 1")
    game.destroy("Guard 2")
    game.run_until("milestone_reached", {"name": "Counter-attack"})
    game.destroy("Hind")
    assert game.run_until("milestone_reached", {"name": "Bridge held"}).at < 300
    assert reached(game) == ["Contact", "Bridge taken", "Counter-attack", "Bridge held"]


def test_the_mission_ends_even_if_nobody_shoots(game: Game) -> None:
    game.advance(800)
    assert reached(game) == ["Contact", "Guards withdraw", "Bridge taken", "Counter-attack", "Bridge held"]
