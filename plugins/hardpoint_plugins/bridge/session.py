"""A bridge as the world's source: hears its request as a tick begins, and answers as that frame ends."""

import re
import secrets
import time
from collections.abc import Collection
from functools import partial
from pathlib import Path

from hardpoint import MissionError, Place, PluginHandle, suggest
from hardpoint_plugins import link
from hardpoint_plugins.bridge import protocol, senders
from hardpoint_plugins.bridge.backlog import Backlog
from hardpoint_plugins.bridge.declared.on_the_wire import EventFilter
from hardpoint_plugins.bridge.declared.registry import Declared
from hardpoint_plugins.bridge.flags import GameFlags
from hardpoint_plugins.bridge.installer import Address, Installer
from hardpoint_plugins.bridge.listener import HeldRequest, advice_on
from hardpoint_plugins.bridge.orders import OrderSender
from hardpoint_plugins.bridge.outbox import CommandOutbox, must_happen_once
from hardpoint_plugins.bridge.protocol import Command, command
from hardpoint_plugins.bridge.rule_sender import RuleSender
from hardpoint_plugins.bridge.saved import SavedLink
from hardpoint_plugins.bridge.screens import MENU_ENTRY, CommandSender, PanelSender
from hardpoint_plugins.bridge.settings import GameSettings
from hardpoint_plugins.bridge.surveyor import BridgeSurveyor
from hardpoint_plugins.bridge.unit_reports import UnitReports
from hardpoint_plugins.ui import UiAccess
from hardpoint_plugins.world import SourceState, Terrain, WorldAccess, facts, orders, rules

CLOCK_SECONDS, FIRST_CALL_SECONDS, STALL_SECONDS = 0.25, 12.0, 15.0
"""A game that keeps its connection open may stand still for `STALL_SECONDS`."""
RESUME_SECONDS = 2.0
"""How long a start waits to learn the game's round, so that the mods need start only once."""
MOST_UNSAVED = 10_000
"""Facts. The game can keep only so many, however long `host.save_interval` is."""
_LOST = "the game could not wait for the host, so events may be lost. Reading its world again."


class GameSession(link.Session[Command]):
    """Its plugin's id is the scheme of its address. A game's subclass says what is known before the game calls."""

    installer: type[Installer] = Installer
    game_accepts: Collection[str] = (*orders.CALLS, *rules.ALL_FEATURES)
    traits: Collection[str] = ()
    smoke_renew_seconds = 60.0
    tells: Collection[str] = (
        "unit_spawned", "unit_destroyed", "unit_hit", "unit_took_off", "unit_landed", "group_destroyed",
        "zone_entered", "zone_left", "player_joined", "player_left", "flag_changed", "order_failed", "round_started",
        "player_connected", "player_disconnected", "side_changed", "action_refused",
    )  # fmt: skip

    @staticmethod
    def calls_in(*lua: Path) -> tuple[str, ...]:
        """For `game_accepts`: a bridge's handlers are its list of orders, and it names the rules that it applies."""
        source = "".join(file.read_text(encoding="utf-8") for file in lua)
        return tuple(re.findall(r'(?<=function calls\.)\w+|(?<=")forbid(?: \w+)?(?=")', source))

    @staticmethod
    def with_own_calls(calls: Collection[str], traits: Collection[str]) -> tuple[str, ...]:
        """The host keeps the flags, and the sides of a game that has none."""
        return *calls, "set_flag", *["set_side"] * ("sides" not in traits)

    def __init__(self, hp: PluginHandle, address: Address, settings: GameSettings) -> None:
        from hardpoint_plugins.bridge.transports import Lines, Posts  # aiohttp is slow to import

        super().__init__(hp, f"Run hardpoint {hp.id} doctor.")
        try:
            self._listener = (Lines if self.installer.uses_lines else Posts)(address, hp.id)
        except OSError as error:
            advice = f"Stop what has it, or give the game and the host another port. {self.installer.why_taken}"
            raise MissionError(
                f"cannot listen on {address}. {advice_on(error, advice)}", Place("world.source")
            ) from None
        hp.own(self._listener.close)
        hp.log(f"waiting for the game on {address}.")
        Terrain.prepare()
        self._declared_calls = [name for each in hp.hooks.declared_calls() for name in each]
        self.accepts = self.with_own_calls((*self.game_accepts, *self._declared_calls), self.traits)
        self._address, self._settings = address, settings
        self._link: str | None = None
        """What the bridge must quote. None has it begin again."""
        self._map = ""
        self._swept = self._knows_units = self._has_begun = self._game_keeps_facts = False
        self._backlog, self._checkpoints = Backlog(), hp.admin.checkpoints
        self._saved_round: str | None = None
        self._saved_facts: dict[str | None, int | None] = {}
        """For the round of the last checkpoint on disk, how many of its facts that has."""
        self._held: HeldRequest | None = None
        self._outbox = CommandOutbox(self._warn_once)
        self._flags = GameFlags()
        self._clock_due, self._waiting_since = 0.0, time.monotonic()

    def start(self, world: WorldAccess, ui: UiAccess, declared: Declared) -> None:
        """The world opens its source before the other plugins offer their services."""
        hp = self._hp
        self._orders = OrderSender(hp, world, (*self.game_accepts, *self._declared_calls), self._flags)
        self._events = EventFilter(hp, declared.events, hp.warn)
        self._units = UnitReports(hp, lambda: self._settings, self._orders, world.people)
        self._addresser = to = senders.Addresser(world.people)
        self._panels, self._commands = PanelSender(hp, ui, world.people), CommandSender(ui, world.people)
        self._surveyor = BridgeSurveyor(hp, lambda: self._settings.terrain_radius)
        self._take_traits(self.traits)
        self._messages = senders.MessageSender(hp, to)
        self._senders = [
            RuleSender(world, lambda: self._settings), self._commands, self._panels,
            self._messages, senders.EffectSender(hp, to, self.smoke_renew_seconds),
            senders.LaserSender(hp, to),
            senders.WeaponSender(hp, partial(world.weapons, simulated_only=True)),
            senders.MenuSender(hp, self._panels), senders.MarkSender(hp, to),
            self._flags, self._surveyor,
        ]  # fmt: skip
        hp.own(self._surveyor.close)
        hp.system("answer", lambda components, dt: self._answer(), {"point": "post_frame"})
        self._checkpoints.include(SavedLink, self._saved, self._put_back)
        self._saved_round, deadline = self._checkpoints.saved_round(), time.monotonic() + RESUME_SECONDS
        while self._saved_round and not self._listener.arrived and time.monotonic() < deadline:
            time.sleep(0.005)
        self._resume_if_same_round()

    def _resume_if_same_round(self) -> bool:
        """If so, the request that says so is left for the next tick."""
        if not (self._saved_round and self._listener.arrived):
            return False
        saved, self._saved_round = self._saved_round, None
        if is_same := self._listener.arrived[0].request.round == saved:
            self._checkpoints.resume()
        return is_same

    def _saved(self, for_a_journal: bool) -> SavedLink:
        round, heard = self._round or "", self._backlog.heard
        if not for_a_journal:
            self._checkpoints.when_saved(lambda: setattr(self, "_saved_facts", {round: heard}))
        parts = self._units.saved(), self._orders.saved(), self._messages.saved()
        return SavedLink(round, heard, self._knows_units, self._flags.followed, *parts, self._flags.unread)

    def _put_back(self, saved: SavedLink) -> None:
        self._round, self._knows_units = saved.round, saved.knows_units
        self._backlog.heard = self._backlog.received = saved.heard
        self._saved_facts = {saved.round: saved.heard}
        self._flags.put_back(saved.flags, saved.unread_flags)
        self._orders.put_back(saved.round, saved.orders)
        self._units.put_back(saved.arrivals)
        self._messages.put_back(saved.messages)
        self._checkpoints.begin(saved.round)

    def use_settings(self, new: GameSettings) -> None:
        if unsafe := self._address._replace(secret=new.secret or self._listener.secret).why_unsafe():
            raise self._hp.setting_error(unsafe, "secret")
        old, self._settings = self._settings, new
        self._listener.secret = new.secret or self._listener.secret
        if (old.side, old.players, old.entities) != (new.side, new.players, new.entities):
            self._link, self._knows_units = None, False

    def watch_flag(self, name: str) -> None:
        self._flags.watch(name)

    def take(self, order: orders.Order, mod: str) -> None:
        self._orders.take(order, mod)

    def _answer(self) -> None:
        """Last in a frame, so that the answer carries what mods made of the request."""
        exchange, self._held = self._held, None
        if exchange is None:
            return
        # Until the sweep has ended, a side's players are not all known.
        may_draw = self._swept and not self._outbox.waiting
        self._outbox.add(self._events.commands() if self._in_play else ())
        self._outbox.add(batch := [*self._orders.commands(), *self._batch()] if may_draw else [])
        checkpoints, answer = self._checkpoints, partial(self._listener.answer, exchange, self._outbox.take())
        exchange.saved = (self._saved_facts.get(self._round) or 0) if checkpoints.active else self._backlog.heard
        if (self._backlog.heard or 0) > (exchange.saved or 0) + MOST_UNSAVED:
            checkpoints.hurry()
        if any(map(must_happen_once, batch)):  # or a host that follows a crash would decide on it again
            checkpoints.hurry()
            checkpoints.when_saved(answer)
        else:
            answer()

    def _exchange(self) -> None:
        listener, self._units.tell = self._listener, self._tell
        has_request, self.heard_at = bool(listener.arrived), listener.heard_at or self._waiting_since
        if has_request and self._resume_if_same_round():
            return
        self._backlog.new_tick()
        if has_request and self._held is None and not self._backlog.is_full:
            self._held = listener.arrived.popleft()
            self._hear(self._held)
        else:
            self._notice_silence(time.monotonic() - self.heard_at)
        for report in self._backlog.due():
            self._hear_report(report)
        while listener.refusals:
            self._hear_refusal(listener.refusals.popleft())
        self._orders.tell_news(self._tell)
        self._surveyor.tend(self._tell)

    def _notice_silence(self, seconds: float) -> None:
        if not self._listener.heard_at:
            if seconds > FIRST_CALL_SECONDS:
                self._warn_once(f"no game has called yet. {self.installer.why_silent}")
        elif self._listener.connections:
            if self._in_play and seconds > STALL_SECONDS:
                self._drop("the game has stopped calling")
        elif self.state != "down" and seconds > protocol.SILENT_SECONDS:
            self._drop("the game has stopped calling")

    def _hear_refusal(self, refusal: protocol.RefusedRequest) -> None:
        """Whoever sent it, a game that is linked plays on."""
        self._waiting_since = time.monotonic()
        if self.state == "down" and refusal.status in (403, 409):
            self._drop(str(refusal), needs_mending=True)
        elif refusal.status != 503:  # which a game that restarts quickly also gets
            self._warn_once(f"a request was refused: {refusal}.")

    def _hear(self, exchange: HeldRequest) -> None:
        request = exchange.request
        if request.round != self._round or request.state in ("down", "loading"):
            for report in self._backlog.due(everything=True):
                self._hear_report(report)
        if request.state == "down":
            self._drop(protocol.one_line(request.problem), needs_mending=True)
        elif request.state == "loading":
            self._load()
        elif self._follow(request):
            for fault in exchange.reading.faults:
                self._warn_once(fault)
            self._backlog.add(request, exchange.reading)

    def _follow(self, request: protocol.BridgeRequest) -> bool:
        """Takes in the game's state and time. True if its facts are for this link."""
        if request.accepts is not None or not request.link:
            self._take_calls(request.accepts or (), request.traits or ())
            self._take_traits(request.traits or ())
        is_linked = (request.round, request.link) == (self._round, self._link)
        self._map, self._units.running = request.map, (running := request.state == "running")
        self._game_keeps_facts = self._messages.game_confirms = request.told is not None
        if not is_linked and self._in_play and request.round == self._round:
            if self._link is not None and not self._game_keeps_facts:
                self._hp.warn(_LOST)
            self._begin(request.round, running)
        if changed := (request.round, request.state) != (self._round, self.state):
            self._play(request.round, running)
        self._orders.hear_time(request.time)
        # The first request may have waited hours for a host, so the sweep must come with a time of its own.
        if changed or not self._swept or self._hp.now() >= self._clock_due:
            self._clock_due = self._hp.now() + CLOCK_SECONDS
            self._clock.hear_time(request.time)
        return is_linked

    def _take_calls(self, calls: tuple[str, ...], traits: Collection[str]) -> None:
        for name in sorted(set(calls).difference(self.accepts, self._declared_calls)):
            if "." in name:
                advice = suggest(name, self._declared_calls)
                self._warn_once(f"the game offers '{name}', which no file in bridge.apis declares. {advice}")
        self._orders.game_accepts, self.accepts = calls, self.with_own_calls(calls, traits)

    def _take_traits(self, traits: Collection[str]) -> None:
        self._addresser.game_knows_sides, self._orders.in_groups = "sides" in traits, "groups" in traits
        self._panels.traits = self._commands.traits = traits

    def _hear_report(self, report: protocol.Report) -> None:
        match report:
            case protocol.Heights():
                self._surveyor.hear(report)
            case protocol.Dug((x, _, z)):
                self._surveyor.resample(x, z)
            case protocol.Done(id) if self._messages.unconfirmed.pop(id, None):
                pass
            case protocol.Done(id, problem, result):
                self._orders.hear_done(id, problem, result)
                self._orders.tell_news(self._tell)
            case protocol.EventReport(name, data):
                if fact := self._events.fact_of(name, data, was_kept=not self._has_begun):
                    self._tell(fact)
            case protocol.ProblemReport(text):
                self._warn_once(f"the game says: {protocol.one_line(text)}")
            case facts.Flagged():
                self._orders.hear_flag(report, self._tell)
            case facts.Clicked(player, path) if path == (MENU_ENTRY,) and player in self._panels.needs_menu_entry():
                self._panels.show_again(player)
            case protocol.Swept():
                self._units.hear(report)
                self._knows_units = True
                self._note_if_swept()
            case protocol.Begun():
                self._hear_begun(report)
            case _:
                self._units.hear(report)

    def _hear_begun(self, begun: protocol.Begun) -> None:
        """Among the kept facts, there may be one from an earlier link."""
        self._has_begun = begun.link == self._link
        if begun.lost:
            self._hp.warn(_LOST)
            self._messages.unconfirmed.clear()  # players may have seen them
        if not begun.known:
            self._knows_units = False
            self._units.begin(new_round=False)
        self._note_if_swept()

    def _note_if_swept(self) -> None:
        if self._has_begun and self._knows_units and self._link:
            self._swept = True
            self._clock.hear_sweep()

    def _on_begin(self, round: str, follows_another: bool) -> None:
        self._link, self._swept = secrets.token_hex(8), False
        self._has_begun = not self._game_keeps_facts
        self._checkpoints.begin(round)
        self._orders.begin(round, follows_another)
        if follows_another or not self._game_keeps_facts:
            self._knows_units, self._backlog = False, Backlog() if follows_another else self._backlog
            self._messages.unconfirmed.clear()
            self._units.begin(follows_another)
        self._enter_map(follows_another)
        if follows_another:
            self._flags.forget_round()
        self._outbox.waiting.clear()
        self._events.start_over()
        going_on = {"after": after, "known": self._knows_units} if (after := self._backlog.received) is not None else {}
        self._outbox.add([command("begin", link=self._link, watch=list(self._settings.entities), **going_on)])

    def _enter_map(self, is_new_round: bool) -> None:
        self._surveyor.begin(is_new_round, self._tell)

    def _on_change(self, state: SourceState, problem: str) -> None:
        if not self._in_play:
            self._link, self._swept = None, False
            self._outbox.waiting.clear()
            self._orders.lose()
            self._units.end_all(facts.Unlased)
        elif not self._swept:
            self._hp.log("linked to the game.")
