"""A kill of anything not on the player's own side is worth one point. Whoever lased it shares half of that."""

import re
from functools import partial
from typing import Any

from hardpoint import Mod, hookimpl
from hardpoint_plugins.world import UnitDestroyed

SPOT_RADIUS = 10  # metres from a unit, within which a laser on the ground counts as on it
POST_INTERVAL = 5  # seconds; one post for all of a salvo's kills keeps within Discord's rate limit
LONGEST_POST = 2000  # Discord's limit
USER_AGENT = "DiscordBot (hardpoint/scoreboard, 1.0.1)"  # Discord may block any other form


@hookimpl
def on_start(hp: Mod) -> None:
    hp.state.setdefault("scores", {})  # by lasting id, so a player who changes name keeps theirs
    hp.state.setdefault("unposted", [])
    hp.use("ui").command("score", partial(show, hp), {"help": "show the best scores, and yours"})
    hp.state["posting"] = bool(hp.settings["webhook"])
    if hp.state["posting"]:
        hp.every(POST_INTERVAL, partial(post, hp))


@hookimpl
def on_unit_destroyed(hp: Mod, event: UnitDestroyed) -> None:
    killer = event.by_player
    if event.reason != "destroyed" or (killer and event.by_side == event.side):
        return
    lasers = [player for player in players_lasing(hp, event) if player != killer]
    if killer:
        credit(hp, killer, "kills", 0.5 if lasers else 1)
    for player in lasers:
        credit(hp, player, "assists", 0.5 / len(lasers))
    if hp.state["posting"] and (killer or lasers):
        lased = f", lased by {' and '.join(lasers)}" if lasers else ""
        hp.state["unposted"].append(as_text(f"{killer or event.by or 'Someone'} destroyed {event.type}{lased}") + ".")


def as_text(line: str) -> str:
    """A name must not become Markdown, an emoji or a link."""
    return re.sub(r"[\\*_~`|\[\]<>#@:./]|^[-+]", r"\\\g<0>", " ".join(line.split()))


def players_lasing(hp: Mod, death: UnitDestroyed) -> list[str]:
    """A laser is still there when the death of its target is told."""
    designators = [
        spot.designator
        for spot in hp.use("designations").all()
        if spot.target == death.unit
        or (not spot.target and spot.position and spot.position.distance_to(death.position) <= SPOT_RADIUS)
    ]
    return [unit.player for unit in hp.use("world").read(designators) if unit.player and unit.side != death.side]


def credit(hp: Mod, player: str, count: str, points: float) -> None:
    score = hp.state["scores"].setdefault(hp.use("world").player_id(player), {"points": 0, "kills": 0, "assists": 0})
    score["name"] = player
    score["points"] += points
    score[count] += 1


def show(hp: Mod, player: str, _rest: str) -> None:
    own = hp.use("world").player_id(player)
    ranked = sorted(hp.state["scores"].items(), key=lambda each: (-each[1]["points"], each[1]["name"]))
    lines = [
        f"{place}. {score['name']}: {round(score['points'], 2):g} (kills {score['kills']}, assists {score['assists']})"
        for place, (id, score) in enumerate(ranked, 1)
        if place <= hp.settings["top"] or id == own
    ]
    hp.use("ui").message("\n".join(lines) or "Nobody has scored yet.", {"player": player, "duration": 20})


def post(hp: Mod) -> None:
    def answered(reply: Any) -> None:
        if reply.status in (401, 403, 404):  # Discord bars an address that keeps trying
            hp.state["posting"], hp.state["unposted"] = False, []
            hp.warn(
                f"The webhook is gone or wrong ({reply.status}), so posts have stopped. Set scoreboard.webhook anew."
            )
        elif reply.error or reply.status >= 300:
            hp.warn(f"The webhook did not take a post: {reply.error or reply.status}")

    lines, text = hp.state["unposted"], ""
    while lines and len(text) + len(lines[0][: LONGEST_POST - 1]) < LONGEST_POST:
        text += lines.pop(0)[: LONGEST_POST - 1] + "\n"
    if text:
        # Without allowed_mentions, a player called @everyone would ping the whole server.
        message = {"content": text.rstrip(), "allowed_mentions": {"parse": []}}
        request = {"url": hp.settings["webhook"], "json": message, "headers": {"User-Agent": USER_AGENT}}
        hp.use("http").request(request, answered)
