"""Tests any game's bridge against docs/bridge-protocol.md, by standing in for the host."""

import contextlib
from collections.abc import Iterator

from hardpoint_plugins.link import Finding
from hardpoint_plugins.luanti.mod_folder import Address, ModFolder
from hardpoint_plugins.bridge.order_trial import try_orders
from hardpoint_plugins.bridge.protocol import VERSION
from hardpoint_plugins.bridge.stand_in import Fault, StandIn

_SILENCE = (
    "got no request. Start the game, or restart it if you installed since. "
    "Luanti needs hardpoint in secure.http_mods, in its minetest.conf."
)
_HEIGHTS = 4


def examine(folder: ModFolder | None, port: int | None, secret: str | None, orders: bool) -> Iterator[Finding]:
    """No finding holds the secret."""
    installed = folder.read() if folder else None
    if folder and not installed:
        yield Finding("WRONG", "bridge", "is missing. Run hardpoint luanti install on this world, and restart it.")
        return
    if folder and folder.is_current():
        yield Finding("ok", "bridge", "is installed.")
    elif folder:
        yield Finding("note", "bridge", "is installed, but is not this version's. Install it again.")
    if installed and port not in (None, installed.port):
        yield Finding("note", "port", f"of the installed bridge is {installed.port}, not {port}.")
    known = installed or Address(0, "")
    port = port or known.port
    try:
        host = StandIn(port, secret or known.secret)
    except OSError as error:
        remedy = "Stop the mission first, since the doctor takes its place."
        yield Finding("WRONG", "port", f"{port} cannot be opened ({error.strerror}). {remedy}")
        return
    with contextlib.closing(host):
        try:
            yield from _examine_transport(host, port)
            yield from _examine_game(host, orders)
        except Fault as fault:
            yield Finding("WRONG", *fault.args)


def _examine_transport(host: StandIn, port: int) -> Iterator[Finding]:
    yield Finding("note", "port", f"{port} is open. Waiting for the bridge, which can take half a minute in all.")
    first = host.hear("port", f"{port} {_SILENCE}")
    yield Finding("ok", "secret", "of the bridge is right.")
    yield Finding("ok", "version", f"is {VERSION}.")

    host.answer({"do": "begin", "link": "forged", "watch": []}, forged=True)
    if host.hear("proof").get("link") == "forged":
        raise Fault("proof", "is not checked: the bridge obeyed an answer with a wrong one.")
    yield Finding("ok", "proof", "is checked: an answer with a wrong one was not obeyed.")

    # The answer makes the bridge's patience new, so that it does not take the next loss for a host that has gone.
    number = host.request["number"]
    host.answer()
    asked = host.hear("number")
    if (asked["round"], asked["number"]) != (first["round"], number + 1):
        raise Fault("number", "must rise by one after an answer, in the same round.")
    host.drop()
    again = host.hear("repeat")
    if any(again[key] != asked[key] for key in ("round", "number", "facts")):
        raise Fault("repeat", "failed: a request that had no answer was not sent again as it was.")
    yield Finding("ok", "repeat", "works: a request that had no answer came again.")


def _examine_game(host: StandIn, orders: bool) -> Iterator[Finding]:
    calls = host.request.get("accepts") or []
    facts = host.ask("begin", {"do": "begin", "link": host.link, "watch": []}, {"is": "swept"})
    units = [fact for fact in facts if fact["is"] == "unit"]
    players = [unit for unit in units if unit.get("player")]
    yield Finding("ok", "begin", f"ended with `swept`. Units: {len(units)}. Players: {len(players)}.")

    x, y, z = map(float, players[0]["at"]) if players else (0, 0, 0)
    question = {"do": "heights", "tag": "doctor", "x": round(x), "z": round(z), "step": 1, "count": _HEIGHTS}
    row = host.ask("heights", question, {"is": "heights", "tag": "doctor"})[-1]["row"]
    if len(row) != _HEIGHTS:
        yield Finding("WRONG", "heights", f"must give a number or false for each of the {_HEIGHTS} points asked.")
    elif known := [float(height) for height in row if not isinstance(height, bool)]:
        yield Finding("ok", "heights", f"are given. The ground is at {known[0]:g} m.")
    else:
        yield Finding("note", "heights", "are answered, but the ground is not known. Try again with a player there.")

    if orders:
        yield from try_orders(host, calls, [x, y, z])
    else:
        yield Finding("note", "orders", f"were not tried; --orders does that. It takes: {', '.join(calls) or 'none'}.")
