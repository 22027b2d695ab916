"""The flags that every command which runs a mission takes."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import click

from hardpoint.core.errors import HardpointError
from hardpoint.core.values.times import parse_time

F = TypeVar("F", bound=Callable[..., Any])


def finite(context: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    """A click callback, since a range lets NaN by."""
    if value is not None and not math.isfinite(value):
        raise click.BadParameter("give an ordinary number.")
    return value


def _time(context: click.Context, parameter: click.Parameter, text: str | None) -> float | None:
    try:
        return None if text is None else parse_time(text)
    except HardpointError as error:
        raise click.BadParameter(str(error)) from None


def run_options(command: F) -> F:
    """Give a click command the flags of `hardpoint run`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


mods_option = click.option("--mods", multiple=True, metavar="PATH", help="Add a mod, or a folder of mods. Repeatable.")
set_option = click.option(
    "--set", "settings", multiple=True, metavar="ID.KEY=VALUE", help="Override a setting. Repeatable."
)
for_option = click.option(
    "--for", "seconds", callback=_time, metavar="TIME", help="Stop after this much mission time, as in 90 or 40:00."
)
from_option = click.option(
    "--from", "start", metavar="NAME", help="First play at full speed up to this milestone, or this time."
)
speed_option = click.option(
    "--speed", type=click.FloatRange(min=0, min_open=True), callback=finite, metavar="N",
    help="Run at N times real time.",
)  # fmt: skip
events_option = click.option("--events", metavar="FILE", help="Record every event as JSON Lines; - is standard output.")
profile_option = click.option(
    "--profile", is_flag=True, help="End by printing time and memory per mod, handler and system."
)
verbose_option = click.option("--verbose", "-v", is_flag=True, help="Show every event, routine ones too.")
_OPTIONS: list[Callable[[Any], Any]] = [
    for_option,
    click.option("--fast", is_flag=True, help="Run as fast as the machine can."),
    speed_option,
    click.option(
        "--seed", type=int, metavar="N", help="Seed all random numbers. A real-time run draws one, and any other has 0."
    ),
    mods_option,
    set_option,
    events_option,
    click.option("--systems", is_flag=True, help="End by printing the systems in running order."),
    verbose_option,
]
