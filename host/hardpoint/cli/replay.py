"""`hardpoint replay`."""

from typing import Any

import click

from hardpoint.cli.options import (
    events_option,
    for_option,
    from_option,
    profile_option,
    set_option,
    speed_option,
    verbose_option,
)


@click.command()
@click.argument("path", metavar="FILE")
@for_option
@from_option
@speed_option
@click.option("--paused", is_flag=True, help="Wait at the start, or at --from, to be steered with hardpoint ctl.")
@click.option(
    "--mods", multiple=True, metavar="PATH", help="Use this mod in place of the recorded one of its id. Repeatable."
)
@click.option("--diff", is_flag=True, help="Show where the events first differ from the recorded ones, and exit 1.")
@click.option("--trust", is_flag=True, help="Run the Python mods in a journal from another machine.")
@set_option
@profile_option
@events_option
@verbose_option
def replay(**options: Any) -> None:
    """Play the journal FILE again, with the mods as they were. It reaches no game and no saved state.

    It runs at full speed. With --speed or --paused it has the web console, and hardpoint ctl can steer it.

    The exit status is 1 if a mod failed, or with --diff only if the events differ. It is 2 for a journal that is
    damaged, refused, or from a newer Hardpoint.
    """
    from hardpoint.cli.replay_session import replay_session

    raise SystemExit(replay_session(**options))
