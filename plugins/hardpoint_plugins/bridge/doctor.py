"""Tests any game's bridge against docs/bridge-protocol.md, by standing in for the host."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from hardpoint_plugins.bridge.doctors_link import DoctorsLink, Fault
from hardpoint_plugins.bridge.installer import Address, Installer
from hardpoint_plugins.bridge.listener import advice_on
from hardpoint_plugins.bridge.order_trial import try_orders
from hardpoint_plugins.bridge.protocol import VERSION, Command, command
from hardpoint_plugins.bridge.transports import Lines, Posts
from hardpoint_plugins.link import Finding

_HEIGHTS = 4
_TEXT = "Hardpoint link check"


class Doctor:
    def __init__(self, game: str, installer: type[Installer], tries_orders: bool) -> None:
        self._game = game
        self._installer = installer
        self._tries_orders = tries_orders

    def examine(self, folder: Path | None, port: int | None, secret: str | None, host: str | None) -> Iterator[Finding]:
        """No finding holds the secret."""
        kind, known = self._installer, Address(0, "")
        if folder:
            if not (installed := (files := kind(folder)).read()):
                yield Finding("WRONG", "bridge", f"is missing. Run hardpoint {self._game} install on this folder.")
                return
            known = installed
            if files.is_current():
                yield Finding("ok", "bridge", "is installed.")
            else:
                yield Finding("note", "bridge", "is not this version's. Install it again, and restart the game.")
            if port not in (None, known.port):
                yield Finding("note", "port", f"of the installed bridge is {known.port}, not {port}.")
        address = Address(port or known.port, secret or known.secret, (host or known.host).strip("[]"))
        try:
            listener = (Lines if kind.uses_lines else Posts)(address, self._game)
        except OSError as error:
            remedy = advice_on(error, f"Stop the host first, since the doctor takes its place. {kind.why_taken}")
            yield Finding("WRONG", "port", f"{address} cannot be opened. {remedy}")
            return
        with contextlib.closing(listener):
            try:
                yield from self._examine_transport(link := DoctorsLink(listener), address.port, folder)
                yield from self._examine_game(link)
            except Fault as fault:
                yield Finding("WRONG", *fault.args)

    def _examine_transport(self, link: DoctorsLink, port: int, folder: Path | None) -> Iterator[Finding]:
        yield Finding("note", "port", f"{port} is open. Waiting for the bridge, which can take half a minute in all.")
        if not link.is_called():
            why = self._installer(folder).explain_silence() if folder else self._installer.why_silent
            raise Fault("port", f"{port} got no request. {why}")
        link.hear("port")
        yield Finding("ok", "secret", "of the bridge is right.")
        yield Finding("ok", "version", f"is {VERSION}.")
        if link.request.state in ("down", "loading"):
            raise Fault("game", f"is {link.request.state}: {link.request.problem or 'try again when it has loaded'}.")
        if not self._installer.uses_lines:  # which have one proof, as they connect
            link.check_that_a_forgery_is_refused()
            yield Finding("ok", "proof", "is checked: an answer with a wrong one was not obeyed.")
        link.check_numbers()
        yield Finding("ok", "repeat", "works: a request that had no answer came again.")

    def _examine_game(self, link: DoctorsLink) -> Iterator[Finding]:
        calls = link.request.accepts or ()
        facts = link.ask("begin", [command("begin", link=link.id, watch=[])], {"is": "swept"})
        units = [fact for fact in facts if fact["is"] == "unit" and not fact.get("late")]
        players = [fact for fact in facts if fact["is"] in ("unit", "seated") and fact.get("player")]
        yield Finding("ok", "begin", f"ended with `swept`. Units: {len(units)}. Players: {len(players)}.")

        chosen = next((unit for unit in units if unit.get("player")), units[0] if units else {})
        x, y, z = map(float, chosen.get("at", (0, 0, 0)))
        question = command("heights", tag="doctor", x=round(x), z=round(z), step=1, count=_HEIGHTS)
        answer = {"is": "heights", "tag": "doctor"}
        row = link.ask("heights", [question], answer)[-1]["row"]
        if len(row) != _HEIGHTS:
            yield Finding("WRONG", "heights", f"must give a number or false for each of the {_HEIGHTS} points asked.")
        elif known := [float(height) for height in row if not isinstance(height, bool)]:
            yield Finding("ok", "heights", f"are given. The ground is at {known[0]:g} m.")
        else:
            yield Finding(
                "note", "heights", "are answered, but the ground is not known. Try again with a player there."
            )

        for drawing in _drawings(x, y, z, chosen.get("name"), players[0]["player"] if players else None):
            facts = link.ask(drawing["do"], [drawing, question], answer)
            problems = [fact["text"] for fact in facts if fact["is"] == "problem"]
            yield Finding("WRONG" if problems else "ok", drawing["do"], problems[0] if problems else "is taken.")
        if cost := link.request.cost:
            yield Finding("note", "cost", f"of the bridge is {cost * 1000:.3f} ms in each of the game's frames.")
        if link.request.state == "paused":
            yield Finding("note", "paused", "so nothing moves. An empty server pauses by itself.")
        if self._tries_orders:
            yield from try_orders(link, calls, self._installer.trial_altitude)
        else:
            yield Finding(
                "note", "orders", f"were not tried; --orders does that. It takes: {', '.join(calls) or 'none'}."
            )
        link.ask("begin", [command("begin", link=link.id, watch=[])], {"is": "swept"})  # which erases the drawings


def _drawings(x: float, y: float, z: float, unit: str | None, player: str | None) -> Iterator[Command]:
    yield command("message", text=_TEXT, seconds=2)
    shapes = [{"points": [(x, y, z)], "radius": 100}, {"points": [(x, y, z), (x, y, z + 100)]}]
    yield command("mark", key="mark", at=(x, y, z), text=_TEXT, color="yellow", shapes=shapes)
    if unit:  # straight up, so that it draws no weapon to the ground
        yield command("laser", key="laser", at=(x, y + 20_000, z), code=1111) | {"from": unit}
    if player:
        yield command("menu", player=player, items=[{"label": _TEXT, "items": [{"label": _TEXT}]}])
    yield command("erase", key="mark")
