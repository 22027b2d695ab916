"""The game as the world's feed: keeps the link up, and keeps both sides in step across it."""

import time
from collections.abc import Callable, Iterable
from typing import Protocol

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.dcs.link.arrivals import Arrivals
from hardpoint_plugins.dcs.link.marks import Marks, Messages
from hardpoint_plugins.dcs.link.menus import Menus
from hardpoint_plugins.dcs.link.spots import Spots
from hardpoint_plugins.dcs.link.surveyor import Surveyor
from hardpoint_plugins.dcs.link.wire import Command, Wire
from hardpoint_plugins.dcs.records import DcsLinkChanged, DcsSettings, LinkState
from hardpoint_plugins.dcs.theatres import projection_of
from hardpoint_plugins.world import Mirror, Scenario

RETRY_SECONDS, PING_SECONDS, GREETING_SECONDS, SILENT_SECONDS = 1.0, 1.0, 3.0, 15.0
MOST_WARNINGS = 20
ADVICE = "Run hardpoint dcs doctor."
_REFUSALS = {
    "secret": "the game's hook refuses dcs.secret",
    "protocol": "the game's hook is of another version; install it again, and restart the game",
    "busy": "another host is linked to this game",
}


class Sender(Protocol):
    """Sends the difference between what the game should show and what it was last told."""

    def start_over(self) -> None:
        """The game shows nothing of ours."""

    def commands(self) -> Iterable[Command]:
        """The next few."""


class Session:
    scenario = Scenario()

    def __init__(self, hp: PluginHandle, port: int, settings: Callable[[], DcsSettings]) -> None:
        self.theatre: str | None = None
        self._hp = hp
        self._port = port
        self._settings = settings
        self._wire: Wire | None = None
        self._told: DcsLinkChanged | None = None
        self._state = "down"
        """As the hook gives it. Before it answers, "greeting"."""
        self._round: str | None = None
        self._retry_at = self._heard_at = self._pinged_at = 0.0
        self._awaiting_pong = self._beginning = False
        self._warned: set[str] = set()
        self._senders: list[Sender] = []

    def start(self) -> None:
        """The world opens its source before the other plugins offer their services."""
        hp = self._hp
        self._surveyor, menus = Surveyor(hp, lambda: self._settings().terrain_radius), Menus(hp)
        self._senders = [Messages(hp), Spots(hp), menus, Marks(hp), self._surveyor]
        self._arrivals = Arrivals(hp)
        self._hearers: dict[str, Callable[..., None]] = self._arrivals.hearers() | {
            "state": self._hear_state,
            "refused": self._hear_refusal,
            "pong": self._hear_pong,
            "failed": lambda command, problem: self._warn_once(f"the game failed at a {command}: {problem}"),
            "overflow": self._hear_overflow,
            "click": menus.click,
            "heights": self._surveyor.take_row,
        }
        hp.own(self._surveyor.close)
        hp.own(self._hang_up)

    def advance(self, mirror: Mirror) -> None:
        if not self._senders:
            return
        self._mirror = self._arrivals.mirror = mirror
        self._surveyor.tend(mirror)
        now = time.monotonic()
        try:
            if self._wire:
                self._receive(self._wire, now)
            elif now >= self._retry_at:
                self._wire = Wire(self._port, self._settings().secret or "", "host")
                self._state, self._heard_at, self._awaiting_pong = "greeting", now, False
            if self._wire:
                self._send(self._wire, now)
        except ConnectionRefusedError:
            self._lose(f"nothing listens on port {self._port}. Start the game")
        except OSError as error:
            self._lose(error.strerror or str(error))

    @property
    def _in_play(self) -> bool:
        return self._state in ("running", "paused")

    def _receive(self, wire: Wire, now: float) -> None:
        for verb, *fields in wire.receive():
            self._heard_at = now
            try:
                self._hearers[verb](*fields)
            except (KeyError, TypeError, ValueError, HardpointError) as error:
                self._warn_once(f"a bad '{verb[:20]}' line from the game is skipped: {error!r:.200}")
        if self._state == "greeting" and now > self._heard_at + GREETING_SECONDS:
            self._tell("loading", "")  # the system accepts a connection, but no frame comes to answer it
        elif self._in_play and now > self._heard_at + SILENT_SECONDS:
            self._lose("the game has stopped answering")

    def _send(self, wire: Wire, now: float) -> None:
        """One batch at a time, so that a slow game is sent the newest state and no backlog."""
        if self._state != "greeting" and not (self._awaiting_pong or self._beginning):
            batch = [command for sender in self._senders for command in sender.commands()] if self._in_play else []
            if batch or now >= self._pinged_at + PING_SECONDS:
                for command in (*batch, ("ping",)):
                    wire.send(*command)
                self._pinged_at, self._awaiting_pong = now, True
        wire.flush()

    def _hear_pong(self) -> None:
        self._awaiting_pong = False

    def _hear_overflow(self) -> None:
        self._warn_once("the game had more events than the link can hold; reading its units and marks again.")
        if self._round and self.theatre is not None and self._in_play:
            self._begin(self._round, self.theatre)

    def _hear_state(self, state: str, round: str, theatre: str, trouble: str) -> None:
        was_in_play, self._state = self._in_play, state
        self._arrivals.moving = state == "running"
        if state != "running":
            self._mirror.halt()
        if state == "gated":
            self._tell("down", "the game's script gate is shut", needs_mending=True)
        elif state == "broken":
            self._tell("down", f"the hook cannot work in this game ({trouble})", needs_mending=True)
        elif not self._in_play:
            self._tell("loading", "")
        else:
            if not was_in_play or round != self._round:
                self._begin(round, theatre)
            self._tell("running" if state == "running" else "paused", "")

    def _begin(self, round: str, theatre: str) -> None:
        assert self._wire
        self._arrivals.start_over()
        if self._round not in (None, round):
            self._mirror.new_round()
        self._round, self.theatre, self._mirror.projection = round, theatre, projection_of(theatre)
        self._surveyor.turn_to(theatre, self._mirror)
        self._wire.send("begin", round)
        # Next frame, when a new round's events have cleared the last one's marks and designations away.
        self._beginning = True
        self._hp.post(self._start_senders_over)

    def _start_senders_over(self) -> None:
        for sender in self._senders:
            sender.start_over()
        self._beginning = False

    def _hear_refusal(self, reason: str) -> None:
        self._lose(_REFUSALS.get(reason, reason), needs_mending=reason != "busy")

    def _lose(self, problem: str, needs_mending: bool = False) -> None:
        self._hang_up()
        self._state, self._retry_at = "down", time.monotonic() + RETRY_SECONDS
        self._mirror.halt()
        self._tell("down", problem, needs_mending)

    def _hang_up(self) -> None:
        if self._wire:
            self._wire.close()
        self._wire = None

    def _tell(self, state: LinkState, problem: str, needs_mending: bool = False) -> None:
        if (event := DcsLinkChanged(state, problem)) != self._told:
            self._told = event
            self._hp.emit(event)
            if needs_mending:
                self._hp.report(f"{problem}. {ADVICE}")
            elif problem:
                self._hp.warn(f"no link to the game: {problem}. Trying again until it works. {ADVICE}")

    def _warn_once(self, text: str) -> None:
        if text not in self._warned and len(self._warned) < MOST_WARNINGS:
            self._warned.add(text)
            self._hp.warn(text)
