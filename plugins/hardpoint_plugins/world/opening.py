"""Opens `world.source`: a file, the address of a live source, or nothing."""

from typing import NamedTuple

from hardpoint import MissionError, Place, PluginHandle
from hardpoint_plugins.world.mirror import Feed, FeedSource
from hardpoint_plugins.world.records import Scenario
from hardpoint_plugins.world.replayed import Opening, ReplayedSource
from hardpoint_plugins.world.source import Source


class OpenedSource(NamedTuple):
    scenario: Scenario
    game: Source | None = None
    """The recording or the live game, which goes on after the start."""
    is_live: bool = False


def is_address(source: str | None) -> bool:
    return "://" in (source or "")


def open_source(hp: PluginHandle, source: str | None) -> OpenedSource:
    if not source:
        return _ask_plugins(hp, str(hp.keep(hp.source))) if hp.source else OpenedSource(Scenario())
    if is_address(source):
        return _open_address(hp, source)
    if not (file := hp.keep(hp.path(source))).is_file():
        raise hp.setting_error(f"names no file: '{source}'. Paths start from the mission's folder.", "source")
    return _ask_plugins(hp, str(file))


def _open_address(hp: PluginHandle, address: str) -> OpenedSource:
    """A journal keeps how it began, so that a replay need not connect."""
    game: Source | None = None

    def connect() -> Opening:
        nonlocal game
        if not hp.dry:
            hp.admin.needs_real_time("the live game in world.source")
        # A check lets the source's plugin look at the address. So does a test that gives the address itself.
        elif not (hp.admin.dry or hp.is_overridden("source")):
            hp.log("the live game in world.source is left alone; an empty simulated world stands in for it.")
            return Opening(Scenario(), is_source=False)
        scenario, game, _ = _ask_plugins(hp, address)
        if game is None:
            return Opening(scenario, is_source=False)
        # A feed takes no orders and shows its players nothing, so it is as a recording.
        return Opening(scenario, True, game.keeps_time, bool(game.accepts) or game.keeps_time)

    opening = hp.ask("opening", Opening, connect, Opening(Scenario(), is_source=False))
    if opening.is_source and game is None:
        game = ReplayedSource(opening)
    return OpenedSource(game.scenario if game else opening.scenario, game, opening.is_live)


def _ask_plugins(hp: PluginHandle, source: str) -> OpenedSource:
    found: Scenario | Source | Feed | None = hp.hooks.open_world_source(source=source)
    if found is None:
        raise MissionError(
            "no plugin can open this. Run a folder with a mission.toml, a .miz or an .acmi; add a mod with --mods. "
            "A live source begins with its plugin's id, as in luanti://127.0.0.1:10390.",
            Place(source),
        )
    if isinstance(found, Scenario):
        return OpenedSource(found)
    return OpenedSource(found.scenario, found if isinstance(found, Source) else FeedSource(found))
