"""`hardpoint simulate`."""

import math
import re
from typing import Any

import click

from hardpoint import finite, parse_time, run_options

_TIME = r"\d+(?::[0-5]\d){0,2}(?:\.\d+)?"


def _peers(
    context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]
) -> list[tuple[int, float, float]]:
    plans = []
    for text in texts or ("1", "2", "3"):
        found = re.fullmatch(rf"(\d{{1,3}})(?::({_TIME})(?:-({_TIME}))?)?", text)
        if not found or not 1 <= int(found[1]) <= 255:
            raise click.BadParameter(
                f"'{text}': write an id from 1 to 255, then maybe times, as in 4, 4:60 or 4:0-300."
            )
        plans.append((int(found[1]), parse_time(found[2] or "0"), parse_time(found[3]) if found[3] else math.inf))
        if plans[-1][2] <= plans[-1][1]:
            raise click.BadParameter(f"'{text}': a peer must leave after it joins.")
    return plans


def _partitions(
    context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]
) -> list[tuple[list[list[int]], float, float]]:
    partitions = []
    for text in texts:
        found = re.fullmatch(rf"(\d{{1,3}}(?:[,/|]\d{{1,3}})*):({_TIME})-({_TIME})", text)
        if not found or parse_time(found[3]) <= parse_time(found[2]):
            raise click.BadParameter(f"'{text}': write who is cut off and when, as in 1,2:100-200 or 1,2/3:100-200.")
        groups = [[int(id) for id in group.split(",")] for group in re.split("[/|]", found[1])]
        partitions.append((groups, parse_time(found[2]), parse_time(found[3])))
    return partitions


@click.command()
@click.argument("path")
@click.option(
    "--peer", "peers", multiple=True, callback=_peers, metavar="ID[:JOINS[-LEAVES]]",
    help="A peer, and when it joins and crashes. Repeatable; the default is peers 1, 2 and 3.",
)  # fmt: skip
@click.option("--clean-leaves", is_flag=True, help="Peers say goodbye instead of crashing.")
@click.option("--loss", type=click.FloatRange(0, 1), callback=finite, default=0.0, help="The share of messages lost.")
@click.option(
    "--delay", type=click.FloatRange(min=0), callback=finite, default=0.0, metavar="SECONDS",
    help="The mean delay; each message takes from half to one and a half times this.",
)  # fmt: skip
@click.option(
    "--drift", type=click.FloatRange(0, 0.5), callback=finite, default=0.0,
    help="Each peer's clock rate is off by up to this fraction.",
)  # fmt: skip
@click.option(
    "--partition", "partitions", multiple=True, callback=_partitions, metavar="IDS:FROM-TO",
    help="Cut these peers off from the rest for that time, as in 1,2:100-200. With 1/2, from each other too. "
    "Repeatable.",
)  # fmt: skip
@run_options
def simulate(**options: Any) -> None:
    """Run the mission at PATH on several peers, over a simulated network, at full speed.

    Without --for, it runs until a little after the last milestone, join, leave or partition.
    """
    from hardpoint_plugins.simulate.session import simulate_session

    raise SystemExit(simulate_session(**options))
