"""Wires the timeline to the clock, the network and `mission.toml`."""

from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from hardpoint import PluginHandle, hookimpl
from hardpoint_plugins.milestones.acting.actor import MilestoneActions
from hardpoint_plugins.milestones.acting.permissions import warn_of_missing_permissions
from hardpoint_plugins.milestones.acting.tracks import Tracks
from hardpoint_plugins.milestones.checks.faults import Faults
from hardpoint_plugins.milestones.clock import MissionClock
from hardpoint_plugins.milestones.entries.calls import GameCalls
from hardpoint_plugins.milestones.explaining.graph import StoryView
from hardpoint_plugins.milestones.explaining.mermaid import mermaid
from hardpoint_plugins.milestones.explaining.why import Why
from hardpoint_plugins.milestones.peers.deaths import PeersDead
from hardpoint_plugins.milestones.peers.history_sync import HistorySync
from hardpoint_plugins.milestones.peers.sharing import Sharing
from hardpoint_plugins.milestones.progress import Progress
from hardpoint_plugins.milestones.records import Correction, Entry, MilestoneReached, MilestoneSettings, MissionEnded
from hardpoint_plugins.milestones.saving.checkpoints import keep_in_checkpoints
from hardpoint_plugins.milestones.saving.memory import Memories
from hardpoint_plugins.milestones.saving.resuming import Resuming
from hardpoint_plugins.milestones.service import MOST_FAULTS_TOLD, Milestones, sentence, still_waiting
from hardpoint_plugins.milestones.timeline import MISSION, Timeline
from hardpoint_plugins.net import Network
from hardpoint_plugins.world import UnitSpawned, WorldAccess, facts

if TYPE_CHECKING:
    from hardpoint import Check

LINKING_SECONDS = 10.0
"""A game has run for a moment by the time that the host hears of it, and no player has missed anything yet."""
OUTAGE_SECONDS = 30.0
"""Players are still told of what came due in this much of a gap within a round."""
PARTING_SECONDS = 3.0
"""A run with peers goes on for this long after its ending, so that all of them hear of it."""


class MilestonesPlugin:
    requires = ("world", "net", "commander", "ui")
    optional = ("bridge",)
    events = (MilestoneReached, MissionEnded)

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._timeline = Timeline(hp)
        self._settings = hp.settings_as(MilestoneSettings)
        self._started = self._ticked = False
        self._calls: GameCalls | None = None

    @hookimpl
    def join_network(self, network: Network) -> None:
        self._network = network

    @hookimpl
    def join_world(self, world: WorldAccess) -> None:
        self._access = world

    @hookimpl
    def join_bridge(self, declared: Any) -> None:
        self._calls = declared.caller

    @hookimpl
    def on_start(self) -> None:
        hp, timeline, settings = self._hp, self._timeline, self._settings
        self._clock = clock = MissionClock(hp, self._access.keeps_time and settings.clock == "game")
        self._tracks = Tracks(hp.use("world"), self._access, self._network.alone)
        actions = MilestoneActions(hp, self._access, timeline, self._calls)
        self._progress = progress = Progress(hp, self._access, clock, timeline, self._tracks, actions)
        progress.caught_up = progress.decides = self._network.alone
        progress.judge.watcher.queue.shares_deaths = self._network.share_deaths and not self._network.alone
        memories = Memories(hp, self._access, timeline, progress)
        history_sync = HistorySync(hp, self._network, timeline, progress, memories)
        self._sharing = Sharing(hp, self._network, clock, timeline, progress, history_sync)
        saves = bool(settings.persist) or clock.follows_game
        self._resuming = Resuming(hp, clock, timeline, progress, memories, settings.persist) if saves else None
        keep_in_checkpoints(hp, clock, timeline, progress, memories)
        PeersDead(hp, self._network, progress.judge)
        self._faults = Faults(hp, self._access, timeline, self._calls)
        self.on_settings()
        why = Why(hp, self._access, clock, timeline, progress)
        service = Milestones(hp, self._access, clock, timeline, progress, self._faults, self._correction, why)
        hp.provide("milestones", service)
        hp.provide("_story", StoryView(timeline, why))
        hp.admin.last_words.append(partial(still_waiting, service))
        self._started = True

    @hookimpl
    def on_check(self, check: "Check") -> None:
        from hardpoint_plugins.milestones.checks.review import Review  # here, so that a run does not wait for it

        # Now that mods have spawned their virtual units.
        warn_of_missing_permissions(self._hp, self._access, self._timeline, MISSION, self._settings.entries)
        has_faults = any(self._faults.of(MISSION, self._settings.entries))
        Review(self._hp, self._access, self._timeline, check, self._faults.all_known()).report(has_faults)
        check.story += mermaid(self._timeline.in_order())

    @hookimpl
    def on_settings(self) -> None:
        settings = self._hp.settings_as(MilestoneSettings)
        for fault in self._faults.of(MISSION, settings.entries):
            error = self._hp.setting_error(fault.problem, "entries", *fault.path)
            if not self._hp.admin.dry:
                raise error
            self._hp.report(error)  # a check wants every fault, and runs no frame on the table
        if not self._hp.admin.dry:
            warn_of_missing_permissions(self._hp, self._access, self._timeline, MISSION, settings.entries)
        if settings.entries or MISSION in self._timeline.tables:
            self._timeline.tables.put(MISSION, settings.entries)
        if (settings.clock, settings.persist) != (self._settings.clock, self._settings.persist):
            self._hp.warn("milestones.clock and milestones.persist take effect at the next start.")

    @hookimpl
    def on_tick(self) -> None:
        if self._timeline.changed:
            self._progress.take_new_tables()
        if not self._ticked and self._resuming and not self._clock.follows_game:
            self._resuming.resume()
        self._ticked = True
        if self._network.alone:
            self._progress.tick()
        else:
            self._sharing.take_in()
            self._progress.tick()
            self._sharing.finish_tick()
        if self._resuming:
            self._resuming.save_if_due()

    @hookimpl
    def on_unit_spawned(self, event: UnitSpawned) -> None:
        self._tracks.take_up(event.unit, self._clock.time())

    @hookimpl
    def on_mission_ended(self) -> None:
        """A test or a replay decides for itself how long it runs."""
        hp = self._hp
        if not (self._access.orders.is_live or hp.dry):
            hp.admin.stop() if self._network.alone else hp.after(PARTING_SECONDS, hp.admin.stop)

    @hookimpl
    def hear_fact(self, fact: facts.Fact) -> None:
        if self._started and self._clock.follows_game:
            if isinstance(fact, facts.RoundBegan):
                self._clock.known = False
            elif isinstance(fact, facts.Clock):
                self._follow_game(fact)

    def _follow_game(self, fact: facts.Clock) -> None:
        clock, progress = self._clock, self._progress
        if self._timeline.changed:
            progress.take_new_tables()
        last_round = clock.round
        before = clock.time() if fact.round == last_round else 0.0
        clock.hear(fact)
        if last_round not in (None, fact.round):
            progress.start_again(progress.round + 1)
        stale = OUTAGE_SECONDS if fact.round == last_round else LINKING_SECONDS
        if (jump := clock.time() - before) > LINKING_SECONDS:
            progress.note_jump(jump)
            progress.missed_until = max(progress.missed_until, clock.time() - stale)
        if last_round is None and self._resuming:
            self._resuming.resume()
        if last_round != fact.round:
            self._warn_of_unknown_names()

    def _warn_of_unknown_names(self) -> None:
        """A live game's names cannot be checked until it has told them."""
        for owner, table in self._timeline.tables.items():
            faults = self._faults.of(owner, table, check_world=True)
            to_come = (fault for fault in faults if self._is_to_come(table[int(fault.path[0])]))
            for fault in islice(to_come, MOST_FAULTS_TOLD):
                self._hp.warn(f"{owner}: {sentence(fault)} That is fine if the game brings it in later.")

    def _is_to_come(self, entry: Entry) -> bool:
        if entry.when:
            return not self._timeline.history.of(entry.name)
        return (entry.at or 0) > self._progress.done_until

    def _correction(self) -> Correction:
        return Correction(self._sharing.largest_jump, self._tracks.largest_jump)
