"""DCS as the world's source: keeps the connection to its hook up, and speaks the hook's lines."""

import time
from collections.abc import Callable

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins import link
from hardpoint_plugins.dcs.link.arrivals import Arrivals
from hardpoint_plugins.dcs.link.causes import Causes
from hardpoint_plugins.dcs.link.effects import Effects
from hardpoint_plugins.dcs.link.flags import Flags
from hardpoint_plugins.dcs.link.marks import Marks, Messages
from hardpoint_plugins.dcs.link.menus import Menus
from hardpoint_plugins.dcs.link.orders import CALLS, Orders
from hardpoint_plugins.dcs.link.spots import Spots
from hardpoint_plugins.dcs.link.surveyor import Surveyor
from hardpoint_plugins.dcs.link.wire import NO_SUCH_STATE, Command, Wire
from hardpoint_plugins.dcs.records import DcsLinkChanged, DcsSettings, LinkState
from hardpoint_plugins.dcs.theatres import projection_of
from hardpoint_plugins.world import facts, orders

RETRY_SECONDS, PING_SECONDS, GREETING_SECONDS, SILENT_SECONDS = 1.0, 1.0, 3.0, 15.0
ADVICE = "Run hardpoint dcs doctor."
UPGRADE = (
    "the game's hook is an older one. To add orders (spawn, route, flags and the rest), smoke, flares and sounds, "
    "shots and hits with their shooter, zones and the game's clock, run hardpoint dcs install and restart the game."
)
_REFUSALS = {
    "secret": "the game's hook refuses dcs.secret",
    "protocol": "the game's hook is of another version; install it again, and restart the game",
    "busy": "another host is linked to this game",
}


class Session(link.Session[Command]):
    tells = (
        "unit_spawned", "unit_destroyed", "unit_hit", "weapon_fired", "unit_took_off", "unit_landed", "group_destroyed",
        "zone_entered", "zone_left", "player_joined", "player_left", "flag_changed", "order_failed", "round_started",
    )  # fmt: skip
    accepts = CALLS

    def __init__(self, hp: PluginHandle, port: int, settings: Callable[[], DcsSettings]) -> None:
        super().__init__(hp, ADVICE)
        self.theatre: str | None = None
        self._port = port
        self._hook_is_new = False
        """Whether the hook on this connection has agreed to the full protocol: orders, effects, facts and the clock."""
        self._flags = Flags(lambda: self._hook_is_new)
        self._causes = Causes(hp)
        self._orders = Orders(self._causes)
        self._settings = settings
        self._maps = settings().maps
        self._wire: Wire | None = None
        self._greeted = False
        """Whether the hook has answered on this connection."""
        self._retry_at = self._heard_at = self._pinged_at = 0.0
        self._awaiting_pong = False

    def start(self) -> None:
        """The world opens its source before the other plugins offer their services."""
        hp = self._hp
        self._surveyor, menus = Surveyor(hp, lambda: self._settings().terrain_radius), Menus(hp)
        messages, effects = Messages(hp, lambda: self._hook_is_new), Effects(hp, lambda: self._hook_is_new)
        self._senders = [messages, effects, Spots(hp), menus, Marks(hp), self._flags, self._surveyor]
        self._arrivals = Arrivals(hp, self._flags, self._causes)
        self._hearers: dict[str, Callable[..., None]] = self._arrivals.hearers() | {
            "state": self._hear_state,
            "clock": self._clock.hear_time,
            "swept": self._hear_sweep,
            "refused": self._hear_refusal,
            "pong": self._hear_pong,
            "failed": lambda command, problem: self._warn_once(f"the game failed at a {command}: {problem}"),
            "overflow": self._hear_overflow,
            "full": self._hear_full,
            "answer": self._orders.hear_answer,
            "unrouted": self._orders.hear_unrouted,
            "click": lambda id: menus.click(self._tell, id),
            "heights": self._surveyor.hear_row,
        }
        hp.own(self._surveyor.close)
        hp.own(self._hang_up)

    def watch_flag(self, name: str) -> None:
        self._flags.watch(name)

    def take(self, order: orders.Order, mod: str) -> None:
        self._orders.take(order, mod)

    def _exchange(self) -> None:
        self._arrivals.tell = self._tell
        self._orders.tend(self._tell)
        self._surveyor.tend(self._tell)
        now = time.monotonic()
        try:
            if self._wire:
                self._receive(self._wire, now)
            elif now >= self._retry_at:
                self._wire = Wire(self._port, self._settings().secret or "", "host")
                self._greeted, self._heard_at, self._awaiting_pong = False, now, False
            if self._wire:
                self._send(self._wire, now)
        except ConnectionRefusedError:
            self._lose(f"nothing listens on port {self._port}. Start the game")
        except OSError as error:
            self._lose(error.strerror or str(error))
        self.accepts = self._orders.accepts

    def _receive(self, wire: Wire, now: float) -> None:
        for verb, *fields in wire.receive():
            self._heard_at = now
            try:
                self._hearers[verb](*fields)
            except (KeyError, TypeError, ValueError, HardpointError) as error:
                self._warn_once(f"a bad '{verb[:20]}' line from the game is skipped: {error!r:.200}")
        if self._wire and not self._greeted and now > self._heard_at + GREETING_SECONDS:
            self._announce("loading", "")  # the system accepts a connection, but no frame comes to answer it
        elif self._in_play and now > self._heard_at + SILENT_SECONDS:
            self._lose("the game has stopped answering")

    def _send(self, wire: Wire, now: float) -> None:
        for order in self._orders.commands():
            wire.send(*order)
        if self._greeted and not (self._awaiting_pong or self._beginning):
            batch = self._batch()
            if batch or now >= self._pinged_at + PING_SECONDS:
                for command in (*batch, ("ping",)):
                    wire.send(*command)
                self._pinged_at, self._awaiting_pong = now, True
        wire.flush()

    def _hear_pong(self) -> None:
        self._awaiting_pong = False

    def _hear_full(self) -> None:
        self._hook_is_new = True
        self._orders.hear_offer()

    def _hear_sweep(self) -> None:
        self._arrivals.end_sweep()
        self._orders.hear_sweep()
        self._clock.hear_sweep()
        if not self._hook_is_new:
            self._warn_once(UPGRADE)

    def _hear_overflow(self) -> None:
        self._warn_once("the game had more events than the link can hold; reading its units and marks again.")
        if self._round and self._in_play:
            self._begin(self._round, self.state == "running")

    def _hear_state(self, state: str, round: str, theatre: str, trouble: str) -> None:
        self._greeted = True
        self._arrivals.moving = state == "running"
        if state in ("running", "paused"):
            self.theatre = theatre
            self._play(round, state == "running")
        elif state == "gated":
            self._drop("the game's script gate is shut", needs_mending=True)
        elif state == "broken" and NO_SUCH_STATE in trouble:
            causes = "its script gate is shut, or it has no 'server' state"
            self._drop(f"the game says '{NO_SUCH_STATE}': {causes}", needs_mending=True)
        elif state == "broken":
            self._drop(f"the hook cannot work in this game ({trouble})", needs_mending=True)
        else:
            self._load()

    def _on_begin(self, round: str, follows_another: bool) -> None:
        assert self._wire
        assert self.theatre is not None
        self._orders.begin(round)
        self._arrivals.start_over()
        if follows_another:
            self._arrivals.new_round()
        self._tell(facts.Mapped(projection_of(self.theatre, self._maps), self.theatre))
        self._surveyor.turn_to(self.theatre, self._tell)
        self._wire.send("begin", round, "full")
        self._wire.send("ping")  # so that nothing is sent until the hook has said what it can do
        self._awaiting_pong = True

    def _on_change(self, state: LinkState, problem: str) -> None:
        if not self._in_play:
            self._orders.lose()
        self._hp.emit(DcsLinkChanged(state, problem))

    def _hear_refusal(self, reason: str) -> None:
        self._lose(_REFUSALS.get(reason, reason), needs_mending=reason != "busy")

    def _lose(self, problem: str, needs_mending: bool = False) -> None:
        self._hang_up()
        self._retry_at = time.monotonic() + RETRY_SECONDS
        self._drop(problem, needs_mending)

    def _hang_up(self) -> None:
        if self._wire:
            self._wire.close()
        self._wire, self._hook_is_new = None, False
