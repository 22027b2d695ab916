"""`hardpoint run`."""

import math
from typing import Any

import click


def _finite(context: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise click.BadParameter("give an ordinary number.")
    return value


@click.command()
@click.argument("path")
@click.option(
    "--for", "seconds", type=click.FloatRange(min=0), callback=_finite, metavar="SECONDS",
    help="Stop after this much mission time.",
)  # fmt: skip
@click.option("--fast", is_flag=True, help="Run as fast as the machine can.")
@click.option(
    "--speed", type=click.FloatRange(min=0, min_open=True), callback=_finite, metavar="N",
    help="Run at N times real time.",
)  # fmt: skip
@click.option("--seed", type=int, default=0, metavar="N", help="Seed the mods' random numbers (default 0).")
@click.option("--mods", multiple=True, metavar="PATH", help="Add a mod, or a folder of mods. Repeatable.")
@click.option("--set", "settings", multiple=True, metavar="ID.KEY=VALUE", help="Override a setting. Repeatable.")
@click.option("--events", metavar="FILE", help="Record every event as JSON Lines; - is standard output.")
@click.option("--systems", is_flag=True, help="Print the systems in running order; without --for, then exit.")
@click.option("--verbose", "-v", is_flag=True, help="Show every event, routine ones too.")
def run(fast: bool, speed: float | None, **options: Any) -> None:
    """Run the mission at PATH: a folder with a mission.toml, or a .miz file.

    Mods and settings reload when they are saved. Ctrl-C stops.
    """
    if fast and speed is not None:
        raise click.UsageError("give --fast or --speed, not both.")
    from hardpoint.cli.session import run_session

    raise SystemExit(run_session(speed=None if fast else speed or 1.0, **options))
