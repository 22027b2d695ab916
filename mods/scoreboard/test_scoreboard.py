import pytest

from hardpoint_plugins.kit.testing import Game

UNITS = [
    {"name": "Viper", "side": "blue", "kind": "plane", "position": {"x": 0, "y": 1000, "z": 0}},
    {"name": "Hawk", "side": "blue", "kind": "helicopter", "position": {"x": 0, "y": 300, "z": 0}},
    {"name": "Tank", "type": "T-72", "side": "red", "kind": "vehicle", "position": {"x": 5000, "z": 0}},
]
SHARED = ["1. Ann: 0.5 (kills 1, assists 0)", "2. Bob: 0.5 (kills 0, assists 1)"]
WEBHOOK: dict[str, object] = {
    "scoreboard.webhook": "https://discord.com/hook",
    "http.allow": {"scoreboard": ["discord.com"]},
}


def begin(game: Game, settings: dict[str, object] | None = None) -> None:
    game.open(units=UNITS, settings=settings or {})
    game.join("Ann", "Viper")
    game.join("Bob", "Hawk")


def board(game: Game) -> list[str]:
    game.say("Bob", "-score")
    return game.messages("Bob")[-1].splitlines()


def test_a_kill_on_ones_own_laser_is_a_whole_point(game: Game) -> None:
    begin(game)
    game.use("designations").lase("Viper", 1688, "Tank")
    game.destroy("Tank", {"by": "Viper"})
    assert board(game) == ["1. Ann: 1 (kills 1, assists 0)"]


@pytest.mark.parametrize("target", ["Tank", {"x": 5004, "z": 0}])
def test_whoever_lased_shares_the_point(game: Game, target: object) -> None:
    begin(game)
    game.use("designations").lase("Hawk", 1688, target)
    game.use("weapons").fire("Viper", {"code": 1688})
    game.run_until("unit_destroyed")
    assert board(game) == SHARED


def test_friendly_fire_scores_nothing_even_after_the_shooter_has_died(game: Game) -> None:
    begin(game)
    game.spawn({"name": "Jeep", "side": "blue", "kind": "vehicle", "position": {"x": 0, "z": 0}})
    game.destroy("Viper")
    game.destroy("Jeep", {"by_player": "Ann"})
    assert board(game) == ["Nobody has scored yet."]


@pytest.mark.parametrize(("target", "line"), [("Tank", "1. Ann: 1 (kills 1, assists 0)"), ("Hawk", "Nobody")])
def test_a_kill_goes_by_the_shooters_side_at_launch(game: Game, target: str, line: str) -> None:
    begin(game)
    game.use("weapons").fire("Viper", {"target": target})
    game.destroy("Viper")
    game.spawn(UNITS[0] | {"side": "red", "player": "Ann", "position": {"x": -9000, "z": 0}})
    game.advance(30)
    game.say("Ann", "-score")
    assert (game.unit(target), game.messages("Ann")[-1][: len(line)]) == (None, line)


def test_a_player_below_the_top_still_sees_their_own_score(game: Game) -> None:
    begin(game, {"scoreboard.top": 1})
    game.use("designations").lase("Hawk", 1688, "Tank")
    game.destroy("Tank", {"by": "Viper"})
    assert board(game) == SHARED


def test_with_no_webhook_nothing_is_posted(game: Game) -> None:
    begin(game)
    game.destroy("Tank", {"by": "Viper"})
    game.advance(10)
    assert not game.requests()


def test_a_salvo_is_one_post_and_a_refusal_is_logged(game: Game) -> None:
    begin(game, WEBHOOK)
    game.answer("https://discord.com/hook", {"status": 500})
    game.spawn({"name": "Ural", "type": "Ural", "side": "red", "kind": "vehicle", "position": {"x": 0, "z": 0}})
    game.use("designations").lase("Hawk", 1688, "Tank")
    game.destroy("Tank", {"by": "Viper"})
    game.destroy("Ural", {"by": "Viper"})
    game.advance(20)
    content = "Ann destroyed T-72, lased by Bob.\nAnn destroyed Ural."
    assert [request.json for request in game.requests()] == [{"content": content, "allowed_mentions": {"parse": []}}]
    assert game.logs() == ["The webhook did not take a post: 500"]
    assert game.requests()[0].headers["user-agent"].startswith("DiscordBot (")


@pytest.mark.parametrize("status", [401, 404])
def test_a_webhook_that_is_gone_gets_no_more_posts(game: Game, status: int) -> None:
    begin(game, WEBHOOK)
    game.answer("https://discord.com/hook", {"status": status})
    for _ in range(3):
        game.destroy("Tank", {"by": "Viper"})
        game.spawn(UNITS[2])
        game.advance(20)
    (warning,) = game.logs()
    assert (len(game.requests()), "posts have stopped" in warning) == (1, True)
    assert board(game) == ["1. Ann: 3 (kills 3, assists 0)"]


@pytest.mark.parametrize(
    ("name", "posted"),
    [
        ("[win](https://a.example)", r"\[win\](https\:\/\/a\.example)"),
        ("-# <@1> **A_b** \\", r"\-\# \<\@1\> \*\*A\_b\*\* \\"),
    ],
)
def test_a_name_stays_text(game: Game, name: str, posted: str) -> None:
    game.open(units=UNITS, settings=WEBHOOK)
    game.join(name, "Viper")
    game.destroy("Tank", {"by": "Viper"})
    game.advance(10)
    assert game.requests()[0].json["content"] == f"{posted} destroyed T-72."
