import pytest

from hardpoint_plugins.kit.testing import Game


def aircraft(name: str, side: str = "blue", **more: object) -> dict[str, object]:
    return {"name": name, "side": side, "kind": "plane", "position": {"x": 0, "y": 900, "z": 0}, **more}


@pytest.fixture(autouse=True)
def server(game: Game) -> None:
    game.open(
        units=[aircraft("Tomcat 1", group="Tomcat", seat=True), aircraft("Viper", seat=True), aircraft("Tanker")],
        settings={
            "world.roles": {"veteran": ["id-ann"], "admin": ["id-boss"]},
            "marshal.slots": {"Tomcat": "veteran"},
            "marshal.mission_minutes": 60,
        },
    )
    game.connect("Ann", "id-ann")
    game.connect("Bob", "id-bob")


def test_a_slot_needs_its_role_and_a_pilot_is_welcomed_once(game: Game) -> None:
    assert not game.join("Bob", "Tomcat 1")
    assert game.join("Ann", "Tomcat 1")
    assert game.join("Ann", "Viper")
    assert game.messages("Bob") == ["That slot is for the role veteran."]
    assert [text[:13] for text in game.messages("Ann")] == ["Welcome, Ann."]


def test_a_team_kill_is_a_kick_and_a_ban_that_outlasts_a_new_name_and_a_reload(game: Game) -> None:
    game.join("Bob", "Viper")
    game.destroy("Tanker", {"by": "Viper"})
    assert game.use("world").connected() == ("Ann",)
    game.reload("marshal")
    game.advance(29 * 60)
    assert not game.connect("Robert", "id-bob")
    game.advance(61)
    assert game.connect("Robert", "id-bob")


def test_killing_an_enemy_or_oneself_is_no_offence(game: Game) -> None:
    game.join("Bob", "Viper")
    game.spawn(aircraft("Bandit", "red"))
    game.destroy("Bandit", {"by": "Viper"})
    game.destroy("Viper", {"by": "Viper"})
    assert game.state("marshal")["bans"] == {}


def test_only_an_admin_can_pardon(game: Game) -> None:
    game.join("Bob", "Viper")
    game.destroy("Tanker", {"by": "Viper"})
    game.say("Ann", "-pardon bob")
    assert not game.connect("Bob", "id-bob")
    game.connect("Boss", "id-boss")
    game.say("Boss", "-pardon bob")
    assert game.connect("Bob", "id-bob")


@pytest.mark.parametrize(("current", "following"), [("Dawn", "Night"), ("Night", "Dawn"), ("Unlisted", "Dawn")])
def test_the_next_mission_is_loaded_once_after_a_warning(game: Game, current: str, following: str) -> None:
    game.reply("dcs.mission", current)
    game.reply("dcs.missions", ["Dawn", "Night"])
    game.advance(59 * 60)
    assert (game.messages(), game.calls("dcs.load_mission")) == (["The next mission begins in 5 minutes."], [])
    game.advance(3 * 60)
    assert game.calls("dcs.load_mission") == [[following]]
