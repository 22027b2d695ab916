"""How `hardpoint ctl` prints each reply."""

from collections.abc import Iterable
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hardpoint import printable

Reply = dict[str, Any]
_STYLES = {"error": "red", "warning": "yellow"}


def status(reply: Reply) -> None:
    reached = [each for each in reply["milestones"] if each["reached"]]
    _line(f"{reply['mission']}, at {reply['t']:.0f} s", "bold")
    peers, commander = ", ".join(map(str, reply["peers"])), reply["commander"] or "not yet known"
    _line(f"peer {reply['peer']} of {peers}; commander {commander}")
    if reply["milestones"]:
        _line(
            f"milestones: {len(reached)} of {len(reply['milestones'])}"
            + (f", last {reached[-1]['name']}" if reached else "")
        )
    mods(reply)


def mods(reply: Reply) -> None:
    listed = reply["mods"] if "mods" in reply else [reply["mod"]]
    rows = [
        (m["id"], m["status"], m["version"], m["language"] or "", f"{m['ms_per_frame']:.3f}",
         f"{m['memory_bytes'] / 1024:,.0f}" if m["memory_bytes"] else "", m["errors"])
        for m in listed
    ]  # fmt: skip
    _table(("Mod", "Status", "Version", "Language", "ms/frame", "KiB", "Errors"), rows)
    for mod in listed:
        if mod["error"]:
            _line(f"{mod['id']}: {mod['error']['message']}", "red")


def stats(reply: Reply) -> None:
    _line(f"{reply['units']} units, {reply['clients']} clients, {reply['worker_restarts']} restarts of the worker")
    _table(
        ("Timing", "Median ms", "99% ms", "Most ms", "Samples"), [(k, *v.values()) for k, v in reply["timings"].items()]
    )
    if reply["views"]:
        _table(("Side", "Radar", "Clients", "Contacts", "Computed", "Skipped"), [v.values() for v in reply["views"]])


def events(reply: Reply) -> None:
    for entry in reply["events"]:
        text = f"{entry['event']} {entry['text']}" if entry["routine"] else entry["text"]
        _line(f"{entry['t']:9.2f}  {entry['source']:<12}  {text}", _STYLES.get(entry["level"], ""))


def result(reply: Reply) -> None:
    _line(reply["result"])


def error(reply: Reply) -> None:
    Console(stderr=True).print(Text(printable(f"error: {reply.get('error')}"), "red"), soft_wrap=True)


def _line(text: str, style: str = "") -> None:
    Console().print(Text(printable(text), style), soft_wrap=True)


def _table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(*headings, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(Text(printable("" if cell is None else str(cell))) for cell in row))
    Console().print(table)
