"""`hardpoint run`."""

from functools import cached_property
from typing import Any

import click

from hardpoint.cli.options import from_option, profile_option, run_options
from hardpoint.core.installed import entry_points


class _WithPluginFlags(click.Command):
    """Adds the click options in the `hardpoint.flags` entry-point group. Each gives an `ID.KEY=VALUE`, or None."""

    @cached_property
    def _flags(self) -> list[click.Parameter]:
        return [entry.load() for entry in entry_points("hardpoint.flags")]

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        *own, help = super().get_params(ctx)
        return [*own, *self._flags, help]

    def invoke(self, ctx: click.Context) -> Any:
        given = [ctx.params.pop(str(flag.name)) for flag in self._flags]
        ctx.params["settings"] += tuple(filter(None, given))
        return super().invoke(ctx)


@click.command(cls=_WithPluginFlags)
@click.argument("path")
@run_options
@from_option
@profile_option
def run(fast: bool, speed: float | None, **options: Any) -> None:
    """Run the mission at PATH: a folder with a mission.toml, or a file that a plugin opens.

    Mods and settings reload when they are saved. Ctrl-C stops. With --systems and no --for, it only starts.
    """
    if fast and speed is not None:
        raise click.UsageError("give --fast or --speed, not both.")
    from hardpoint.cli.run_session import run_session

    raise SystemExit(run_session(speed=None if fast else speed or 1.0, **options))
