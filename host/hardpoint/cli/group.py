"""The `hardpoint` command. Each subcommand imports what it needs when it runs, so that help is instant."""

import io
import sys
from typing import Any

import click

from hardpoint.cli.check import check
from hardpoint.cli.debug import debug
from hardpoint.cli.mods import mods
from hardpoint.cli.replay import replay
from hardpoint.cli.run import run
from hardpoint.cli.state import state
from hardpoint.core.errors import MissionError
from hardpoint.core.installed import entry_points


class _WithPluginCommands(click.Group):
    """Adds the click commands in the `hardpoint.commands` entry-point group."""

    def main(self, *args: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # Windows would write a file in a code page, which lacks letters
                stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
        return super().main(*args, **options)

    def invoke(self, ctx: click.Context) -> Any:
        """What the user can mend is one line and exit status 2, whichever command meets it."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click leaves quietly
        except (MissionError, OSError) as error:
            from hardpoint.cli.screen import printable

            click.echo(printable(f"error: {error}"), err=True)  # a stranger may have written the names in it
            raise click.exceptions.Exit(2) from None

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *entry_points("hardpoint.commands").names})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            for entry in entry_points("hardpoint.commands").select(name=cmd_name):
                self.add_command(entry.load(), cmd_name)
        return self.commands.get(cmd_name)


@click.group(cls=_WithPluginCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hardpoint")
def main() -> None:
    """Run Lua and Python game mods side by side, and reload them when they are saved."""


main.add_command(check)
main.add_command(debug)
main.add_command(mods)
main.add_command(replay)
main.add_command(run)
main.add_command(state)
