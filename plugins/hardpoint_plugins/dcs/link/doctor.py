"""Finds what is wrong with the link, step by step, and then tries each of the hook's commands."""

import contextlib
import time
from collections.abc import Iterator

from hardpoint_plugins.dcs.link.hook_file import Hook, HookFile
from hardpoint_plugins.dcs.link.order_trial import try_orders
from hardpoint_plugins.dcs.link.wire import NO_SUCH_STATE, Command, Wire
from hardpoint_plugins.link import Finding

ANSWER_SECONDS = 5.0
GATE_REMEDY = (
    'Config/autoexec.cfg must list "userhooks" in net.allow_unsafe_api and "server" in net.allow_dostring_in. '
    "Add to any lists that are there, since other add-ons need their entries, and restart the game."
)
_REFUSALS = {
    "secret": (
        "secret",
        "the running hook has another. Restart the game if you installed since; copy it to dcs.secret.",
    ),
    "protocol": ("hook", "the running hook is of another version. Install it again, and restart the game."),
}


def examine(file: HookFile | None, port: int | None, secret: str | None, orders: bool = False) -> Iterator[Finding]:
    """No finding holds the secret."""
    installed = file.read() if file else None
    if file and not installed:
        yield Finding("WRONG", "hook", "is missing. Run hardpoint dcs install on this folder, and restart the game.")
        return
    if file and installed:
        current = file.text() == installed.text()
        yield Finding(
            "ok" if current else "note",
            "hook",
            "is installed" + ("." if current else ", but is not this version's. Install it again."),
        )
        if port not in (None, installed.port):
            yield Finding("note", "port", f"of the installed hook is {installed.port}, not {port}.")
    known = installed or Hook(0, "")
    with contextlib.closing(wire := Wire(port or known.port, secret or known.secret, "doctor")):
        try:
            yield from _examine_game(wire, port or known.port, orders)
        except OSError as error:
            remedy = "Start the game, or restart it if you installed since; Logs/dcs.log says if the port was taken."
            yield Finding(
                "WRONG", "port", f"{port or known.port} has no hook that answers ({error.strerror}). {remedy}"
            )


def _examine_game(wire: Wire, port: int, orders: bool) -> Iterator[Finding]:
    match next(_answers(wire), None):
        case None:
            yield Finding("ok", "port", f"{port} is open.")
            yield Finding(
                "WRONG",
                "loading",
                "no answer comes. The game is loading or has no mission, unless another program has the port.",
            )
        case ["refused", reason] if reason in _REFUSALS:
            yield Finding("ok", "port", f"{port} is the hook's.")
            yield Finding("WRONG", *_REFUSALS[reason])
        case ["state", state, round, theatre, trouble]:
            yield Finding("ok", "port", f"{port} is the hook's.")
            yield Finding("ok", "secret", "is accepted.")
            yield from _examine_state(state, theatre, trouble)
            if state in ("running", "paused"):
                wire.send("begin", round)
                yield from _try_commands(wire)
                if orders:
                    yield from try_orders(wire, round, _answers)
        case _:
            yield Finding("WRONG", "port", f"{port} belongs to another program. Install the hook with another --port.")


def _examine_state(state: str, theatre: str, trouble: str) -> Iterator[Finding]:
    if state == "gated":
        yield Finding("WRONG", "gate", f"the game's script gate is shut. {GATE_REMEDY}")
    elif state == "broken" and NO_SUCH_STATE in trouble:
        causes = "Either its script gate is shut, or this version of it has no 'server' state"
        yield Finding("WRONG", "gate", f"the game says '{NO_SUCH_STATE}'. {causes}. {GATE_REMEDY}")
    elif state == "broken":
        yield Finding("WRONG", "game", f"the hook's agent cannot run: {trouble}")
    elif state == "loading":
        yield Finding("WRONG", "loading", "the game is loading a mission. Try again when it has.")
    else:
        yield Finding("ok", "gate", "is open.")
        if state == "paused":
            yield Finding(
                "note",
                "paused",
                f"the game on {theatre} is paused, so nothing moves. An empty server pauses by itself.",
            )
        else:
            yield Finding("ok", "game", f"is running on {theatre}.")


def _try_commands(wire: Wire) -> Iterator[Finding]:
    finding, answer = _try(wire, ("sample",), wanted="unit")
    yield finding
    unit, x, y, z = (answer[1], *answer[6:9]) if answer and answer[3] != "static" else ("", "0", "0", "0")
    text = "Hardpoint link check"
    drawings: list[Command] = [
        ("mark", "1", -1, "", x, y, z, text),
        ("line", "2", -1, "yellow", x, z, x, float(z) + 100),
        ("circle", "3", -1, "yellow", x, z, 100),
    ]
    if unit:
        # The beam goes straight up, so that it draws no weapon to the ground.
        drawings += [
            ("section", "4", unit, text),
            ("entry", "5", unit, text, text),
            ("spot", "6", unit, 1111, x, float(y) + 20_000, z),
        ]
    else:
        yield Finding("note", "units", "there is none, so menus and laser spots cannot be tried.")
    for command in [("heights", "0", x, z, 100, 3), ("message", -1, "", 2, text), *drawings]:
        yield _try(wire, command)[0]
    yield _try(wire, *[("erase", drawing[1]) for drawing in drawings])[0]
    wire.send("cost")
    match next((line for line in _answers(wire) if line[0] == "cost"), None):
        case [_, frames, total, worst, route]:
            mean = float(total) / max(int(frames), 1)
            yield Finding(
                "note",
                "cost",
                f"{mean * 1000:.3f} ms a frame over {int(frames):,} frames, "
                f"and {float(worst) * 1000:.2f} ms at most, by way of the '{route}' state.",
            )


def _try(wire: Wire, *commands: Command, wanted: str = "heights") -> tuple[Finding, list[str] | None]:
    for command in (*commands, ("ping",)):
        wire.send(*command)
    name, lines = str(commands[0][0]), {}
    for line in _answers(wire):
        lines[line[0]] = line
        if line[0] == "pong":
            break
    if "failed" in lines or "pong" not in lines or "state" in lines:
        return Finding(
            "WRONG", name, lines["failed"][-1] if "failed" in lines else "the game stopped, paused or did not answer."
        ), None
    return Finding("ok", name, f"gives {' '.join(lines[wanted][2:])}" if wanted in lines else "works."), lines.get(
        wanted
    )


def _answers(wire: Wire) -> Iterator[list[str]]:
    deadline = time.monotonic() + ANSWER_SECONDS
    while time.monotonic() < deadline:
        wire.flush()
        yield from wire.receive()
        time.sleep(0.01)
