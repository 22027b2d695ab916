"""The `hardpoint` command. Each subcommand imports what it needs when it runs, so that help is instant."""

import click

from hardpoint.cli.run import run


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hardpoint")
def main() -> None:
    """Run Lua and Python game mods side by side, and reload them when they are saved."""


main.add_command(run)
