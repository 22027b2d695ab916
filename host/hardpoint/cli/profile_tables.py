"""The tables that `--profile` ends with."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from hardpoint.cli.screen import printable
from hardpoint.core.systems.schedule import SYSTEM_LABEL
from hardpoint.limits.profiler import Cost, Profile

_COST_HEADINGS = ("Calls", "Total ms", "Mean ms", "Max ms", "Memory/call")


def profile_tables(profile: Profile) -> Text:
    mods = [(mod.id, f"{mod.seconds * 1000:,.1f}", _size(mod.memory_bytes), mod.language) for mod in profile.mods]
    handlers = [_row(f"{cost.mod}: {cost.label}", cost) for cost in profile.handlers]
    systems = [_row(cost.label.removeprefix(SYSTEM_LABEL), cost) for cost in profile.systems]
    tables = [
        _table(("Mod", "Total ms", "Memory", "Kind"), mods),
        _table(("Handler", *_COST_HEADINGS, "Where"), handlers),
        _table(("System", *_COST_HEADINGS, "Where"), systems),
    ]
    return Text("\n").join(tables)


def _row(name: str, cost: Cost) -> tuple[str, ...]:
    mean = cost.seconds / max(cost.calls, 1)
    times = (f"{cost.seconds * 1000:,.1f}", f"{mean * 1000:,.3f}", f"{cost.longest * 1000:,.3f}")
    return (name, f"{cost.calls:,}", *times, _size(cost.bytes_per_call), str(cost.place or ""))


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Text:
    """Laid out by hand, since rich would cut or fold a long path, and an editor could no longer follow it."""
    lines = [headings, *([printable(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    table = Text()
    for line in lines:
        numbers = [cell.rjust(width) for cell, width in zip(line[1:-1], widths[1:-1], strict=True)]
        cells = [line[0].ljust(widths[0]), *numbers, line[-1]]
        table.append("\n" + "  ".join(cells).rstrip(), "bold" if line is headings else "")
    return table if len(lines) > 1 else table.append("\nnone ran", "dim")


def _size(size: float | None) -> str:
    if size is None:
        return "-"
    if size < 2**10:
        return f"{size:.0f} B"
    return f"{size / 2**10:.1f} KiB" if size < 2**20 else f"{size / 2**20:.1f} MiB"
