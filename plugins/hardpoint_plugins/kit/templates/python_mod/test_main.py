from hardpoint_plugins.kit.testing import Game


def test_the_mod_greets_a_player_who_joins(game: Game) -> None:
    game.open(units=[{"name": "Hawk", "side": "blue", "kind": "helicopter", "position": {"x": 0, "z": 0}}])
    game.join("Pilot", "Hawk")
    assert game.messages("Pilot") == ["Welcome, Pilot!"]
