"""A bridge as the world's source: hears its request as a tick begins, and answers as that frame ends."""

import secrets
import time
from collections import deque
from collections.abc import Callable, Collection

from msgspec import Raw
from msgspec.json import encode

from hardpoint import PluginHandle
from hardpoint_plugins import link
from hardpoint_plugins.bridge import protocol, senders
from hardpoint_plugins.bridge.arrivals import Arrivals
from hardpoint_plugins.bridge.listener import Exchange, Listener
from hardpoint_plugins.bridge.orders import GAME_CALLS, Orders
from hardpoint_plugins.bridge.protocol import Command, command
from hardpoint_plugins.bridge.settings import LuantiSettings
from hardpoint_plugins.bridge.surveyor import Surveyor
from hardpoint_plugins.world import SourceState, Weapon, orders

ADVICE = "Run hardpoint luanti doctor."
ROOM_BYTES = protocol.MOST_BYTES - 4096
"""For an answer's commands, beside its proof and its other keys."""
CLOCK_SECONDS = 0.25


class Session(link.Session[Command]):
    tells = (
        "unit_spawned", "unit_destroyed", "unit_hit", "unit_took_off", "unit_landed", "group_destroyed",
        "zone_entered", "zone_left", "player_joined", "player_left", "flag_changed", "order_failed", "round_started",
    )  # fmt: skip
    accepts: Collection[str] = (*GAME_CALLS, "set_flag")

    def __init__(self, hp: PluginHandle, listener: Listener, settings: LuantiSettings) -> None:
        super().__init__(hp, ADVICE)
        self._listener = listener
        self._settings = settings
        self._link: str | None = None
        """What the bridge must quote. None has it begin again."""
        self._swept = False
        self._held: Exchange | None = None
        self._outbox: deque[Raw] = deque()
        self._clock_due = 0.0

    def start(self, weapons: Callable[[], tuple[Weapon, ...]]) -> None:
        """The world opens its source before the other plugins offer their services."""
        hp = self._hp
        self._orders = Orders(hp)
        self._arrivals = Arrivals(hp, lambda: self._settings, self._orders)
        self._surveyor, sides = Surveyor(hp, lambda: self._settings.terrain_radius), self._arrivals.sides
        self._senders = [
            senders.Messages(hp, sides), senders.Effects(hp, sides), senders.Lasers(hp, sides),
            senders.Weapons(hp, weapons), senders.Menus(hp), senders.Marks(hp, sides), self._surveyor,
        ]  # fmt: skip
        hp.own(self._surveyor.close)

    def use_settings(self, new: LuantiSettings) -> None:
        old, self._settings = self._settings, new
        self._listener.secret = new.secret or self._listener.secret
        if (old.side, old.players, old.entities) != (new.side, new.players, new.entities):
            self._link = None

    def take(self, order: orders.Order, mod: str) -> None:
        self._orders.take(order, mod)

    def answer(self) -> None:
        """Called last in a frame, so that the answer carries what mods made of the request."""
        exchange, self._held = self._held, None
        if exchange is None:
            return
        # Until the sweep has ended, a side's players are not all known.
        if self._swept and not self._outbox:
            for each in (*self._orders.commands(), *self._batch()):
                self._post(each)
        commands: list[Raw] = []
        room = ROOM_BYTES
        while self._outbox and len(commands) < protocol.MOST_ITEMS and (room := room - len(self._outbox[0]) - 1) >= 0:
            commands.append(self._outbox.popleft())
        self._listener.answer(exchange, commands)

    def _post(self, worded: Command) -> None:
        if len(json := encode(worded)) < ROOM_BYTES:
            self._outbox.append(Raw(json))
        else:
            self._warn_once(f"a {worded['do']} is too large to send to the game, so players do not see it.")

    def _exchange(self) -> None:
        listener, self._arrivals.tell = self._listener, self._tell
        if listener.arrived and self._held is None:
            self._held = listener.arrived.popleft()
            self._hear(self._held)
        elif self._in_play and time.monotonic() > listener.heard_at + protocol.SILENT_SECONDS:
            self._drop("the game has stopped calling")
        while listener.refusals:
            self._hear_refusal(listener.refusals.popleft())
        self._orders.tend(self._tell)
        self._surveyor.tend(self._tell)

    def _hear_refusal(self, refusal: protocol.Refusal) -> None:
        """Whoever sent it, a game that is linked plays on."""
        if not self._in_play and refusal.status in (403, 409):
            self._drop(str(refusal), needs_mending=True)
        elif refusal.status != 503:  # which a game that restarts quickly also gets
            self._warn_once(f"a request was refused: {refusal}.")

    def _hear(self, exchange: Exchange) -> None:
        request = exchange.request
        if request.accepts is not None or not request.link:
            self._orders.game_accepts = calls = [call for call in GAME_CALLS if call in (request.accepts or ())]
            self.accepts = (*calls, "set_flag")
        is_linked = (request.round, request.link) == (self._round, self._link)
        if not is_linked and self._in_play and request.round == self._round:
            self._begin(request.round, running=True)
        self._play(request.round, running=True)
        self._orders.hear_time(request.time)
        # The first request may have waited hours for a host, so the sweep must come with a time of its own.
        if not self._swept or self._hp.now() >= self._clock_due:
            self._clock_due = self._hp.now() + CLOCK_SECONDS
            self._clock.hear_time(request.time)
        if is_linked:
            for fault in exchange.reading.faults:
                self._warn_once(fault)
            for report in exchange.reading.reports:
                self._hear_report(report)

    def _hear_report(self, report: protocol.Report) -> None:
        match report:
            case protocol.Heights():
                self._surveyor.hear(report)
            case protocol.Dug((x, _, z)):
                self._surveyor.resample(x, z)
            case protocol.Done(id, problem):
                self._orders.hear_done(id, problem)
            case protocol.Swept():
                self._arrivals.hear(report)
                self._clock.hear_sweep()
                self._swept = True
            case _:
                self._arrivals.hear(report)

    def _on_begin(self, round: str, follows_another: bool) -> None:
        self._link, self._swept = secrets.token_hex(8), False
        self._orders.begin(round, follows_another)
        self._arrivals.begin(follows_another)
        self._surveyor.begin(follows_another, self._tell)
        self._outbox.clear()
        self._post(command("begin", link=self._link, watch=list(self._settings.entities)))

    def _on_change(self, state: SourceState, problem: str) -> None:
        if self._in_play:
            self._hp.log("linked to the game.")
        else:
            self._link = None
            self._orders.lose()
            self._arrivals.end_lasing()
