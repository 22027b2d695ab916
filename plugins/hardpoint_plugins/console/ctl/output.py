"""How `hardpoint ctl` prints each reply."""

from collections.abc import Iterable
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hardpoint import clock, printable

Reply = dict[str, Any]
MOST_WAITING_SHOWN, MOST_FLAGS_SHOWN = 10, 50
_STYLES = {"error": "red", "warning": "yellow"}
_NOUNS = {"routine": "routine event", "info": "info line", "warning": "warning", "error": "error"}


def status(reply: Reply) -> None:
    reached = sorted((each for each in reply["milestones"] if each["reached"]), key=lambda each: each["at"] or 0)
    _line(f"{reply['mission']}, at {reply['t']:.0f} s", "bold")
    peers, commander = ", ".join(map(str, reply["peers"])), reply["commander"] or "not yet known"
    _line(f"peer {reply['peer']} of {peers}; commander {commander}")
    if reply.get("replay"):
        replay(reply)
    if source := reply["source"]:
        problem = source["problem"] and f" ({source['problem']})"
        if silent := source.get("silent_seconds"):
            problem += f"; nothing heard for {silent} s"
        _line(f"source {source['address']}: {source['state']}{problem}", "red" if problem else "")
    if reply["milestones"]:
        _line(
            f"milestones: {len(reached)} of {len(reply['milestones'])}"
            + (f", last {reached[-1]['name']}" if reached else "")
        )
    if ending := reply["ending"]:
        _line(f"the mission has ended: {ending['outcome']}, by {ending['milestone']}")
    waiting = [each for each in reply["milestones"] if each["waits_for"] and each["waiting"] and not ending]
    for each in waiting[:MOST_WAITING_SHOWN]:
        _line(f"  {each['name']} waits for: {each['waits_for']}")
    if waiting[MOST_WAITING_SHOWN:]:
        _line(f"  and {len(waiting) - MOST_WAITING_SHOWN} more, which --json lists")
    if flags := [f"{name} = {value:.15g}" for name, value in sorted(reply["flags"].items())]:
        more = len(flags) - MOST_FLAGS_SHOWN
        _line(f"flags: {', '.join(flags[:MOST_FLAGS_SHOWN])}" + f", and {more} more, which --json lists" * (more > 0))
    mods(reply)


def replay(reply: Reply) -> None:
    now = reply["replay"]
    state = f"playing at {now['speed']:g}x speed" if now["state"] == "playing" else now["state"]
    _line(f"replay: {state}, at {clock(now['t'])}, with {now['failures']} failure(s) so far")
    if now["left_record_at"] is not None:
        _line(f"it left the record at {clock(now['left_record_at'])}, when the prompt changed it", "yellow")


def why(reply: Reply) -> None:
    for line in reply["lines"]:
        _line(line)


def milestone(reply: Reply) -> None:
    asked = reply["milestone"]
    _line(f"reached {asked['name']}" if asked["reached"] else f"asked for {asked['name']}; it is reached shortly")


def health(reply: Reply) -> None:
    _line(*(("healthy", "green") if reply["healthy"] else ("unhealthy", "red")))
    for problem in reply.get("problems", () if reply["healthy"] else ["give the admin token to see why."]):
        _line(f"  {problem}")


def mods(reply: Reply) -> None:
    listed = reply["mods"] if "mods" in reply else [reply["mod"]]
    rows = [
        (m["id"], m["status"], "" if m["version"] == "0" else m["version"],  # "0" stands for none
         m["language"] or "", f"{m['ms_per_frame']:.3f}",
         f"{m['memory_bytes'] / 1024:,.0f}" if m["memory_bytes"] else "", m["errors"])
        for m in listed
    ]  # fmt: skip
    _table(("Mod", "Status", "Version", "Language", "ms/frame", "KiB", "Errors"), rows)
    for mod in listed:
        error, refused = mod["error"], mod.get("refused")
        if mod.get("waits_for"):
            _line(f"{mod['id']} is waiting: {mod['waits_for']}", "yellow")
        if refused:
            outcome = ", so the old version runs" if mod["status"] == "running" else ""
            _line(f"{mod['id']}: its last save was refused{outcome}: {refused['message']}", "red")
        if error and not (refused and error["message"].startswith(refused["message"])):
            _line(f"{mod['id']}: {error['message']}", "red")
    for refused in reply.get("refused_settings", ()):
        _line(refused["message"], "red")


def stats(reply: Reply) -> None:
    _line(f"{reply['units']} units, {reply['clients']} clients, {reply['worker_restarts']} restarts of the worker")
    _table(
        ("Timing", "Median ms", "99% ms", "Most ms", "Samples"), [(k, *v.values()) for k, v in reply["timings"].items()]
    )
    if reply["views"]:
        _table(("Side", "Radar", "Clients", "Contacts", "Computed", "Skipped"), [v.values() for v in reply["views"]])


class LogPrinter:
    """It remembers the last entry of each kind, to say how many are missing before the next."""

    def __init__(self) -> None:
        self._last: dict[str, int] = {}

    def show(self, reply: Reply) -> None:
        for entry in reply["events"]:
            kind, style = "routine" if entry["routine"] else entry["level"], _STYLES.get(entry["level"], "")
            nth = entry["nth"]
            if (dropped := nth - self._last.get(kind, 0) - 1) > 0:
                _line(f"{'...':>9}  {dropped:,} {_NOUNS[kind]}{'s' * (dropped > 1)} dropped", style or "dim")
            self._last[kind] = nth
            text = f"{entry['event']} {entry['text']}" if entry["routine"] else entry["text"]
            _line(f"{entry['t']:9.2f}  {entry['source']:<12}  {text}", style)


def result(reply: Reply) -> None:
    _printed(reply)
    if reply["result"]:
        _line(reply["result"])
    elif "output" not in reply:
        _line("done", "dim")


def error(reply: Reply) -> None:
    _printed(reply)
    Console(stderr=True).print(Text(printable(f"error: {reply.get('error')}"), "red"), soft_wrap=True)


def _printed(reply: Reply) -> None:
    for line in reply.get("output", ()):
        _line(line)


def _line(text: str, style: str = "") -> None:
    Console().print(Text(printable(text), style), soft_wrap=True)


def _table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(*headings, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(Text(printable("" if cell is None else str(cell))) for cell in row))
    Console().print(table)
