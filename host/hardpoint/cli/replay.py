"""`hardpoint replay`."""

from typing import Any

import click

from hardpoint.cli.options import events_option, for_option, from_option, speed_option, verbose_option


@click.command()
@click.argument("path", metavar="FILE")
@for_option
@from_option
@speed_option
@click.option(
    "--mods", multiple=True, metavar="PATH", help="Use this mod in place of the recorded one of its id. Repeatable."
)
@click.option("--diff", is_flag=True, help="Show where the events first differ from the recorded ones, and exit 1.")
@click.option("--trust", is_flag=True, help="Run the Python mods in a journal from another machine.")
@events_option
@verbose_option
def replay(**options: Any) -> None:
    """Play the journal FILE again, with the mods as they were. It reaches no game and no saved state.

    It runs at full speed. With --speed it has the web console.
    """
    from hardpoint.cli.session import replay_session

    raise SystemExit(replay_session(**options))
