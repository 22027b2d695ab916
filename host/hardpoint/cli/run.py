"""`hardpoint run`."""

from typing import Any

import click

from hardpoint.cli.options import run_options


@click.command()
@click.argument("path")
@run_options
@click.option("--profile", is_flag=True, help="End by printing time and memory per mod, handler and system.")
@click.option("--no-console", is_flag=True, help="Do not serve the web console.")
def run(fast: bool, speed: float | None, no_console: bool, **options: Any) -> None:
    """Run the mission at PATH: a folder with a mission.toml, or a .miz file.

    Mods and settings reload when they are saved. Ctrl-C stops. With --systems and no --for, it only starts.
    """
    if fast and speed is not None:
        raise click.UsageError("give --fast or --speed, not both.")
    if no_console:
        options["settings"] += ("console.enabled=false",)
    from hardpoint.cli.session import run_session

    raise SystemExit(run_session(speed=None if fast else speed or 1.0, **options))
