"""The `hardpoint` command. Each subcommand imports what it needs when it runs, so that help is instant."""

import click

from hardpoint.cli.check import check
from hardpoint.cli.run import run


class _WithPluginCommands(click.Group):
    """Adds the click commands in the `hardpoint.commands` entry-point group."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        from importlib import metadata

        return sorted({*self.commands, *metadata.entry_points(group="hardpoint.commands").names})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            from importlib import metadata

            for entry in metadata.entry_points(group="hardpoint.commands", name=cmd_name):
                self.add_command(entry.load(), cmd_name)
        return self.commands.get(cmd_name)


@click.group(cls=_WithPluginCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hardpoint")
def main() -> None:
    """Run Lua and Python game mods side by side, and reload them when they are saved."""


main.add_command(check)
main.add_command(run)
