"""`install`, `uninstall` and `doctor`, which each game's command has."""

import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from hardpoint_plugins.bridge.installer import Installer

_path = click.Path(path_type=Path)
_port = click.IntRange(1, 65535)


def commands_for(game: str, help: str, folder_name: str, installer: str) -> click.Group:
    """`installer` is the class's full name, so that `--help` need not import it."""
    group = click.Group(game, help=help)

    def installer_kind() -> "type[Installer]":
        kind: type[Installer] = pkgutil.resolve_name(installer)
        return kind

    @group.command()
    @click.argument("folder", type=_path, metavar=folder_name)
    @click.option("--port", type=_port, help="The host's port (default the usual one, or an earlier install's).")
    @click.option("--secret", help="The secret that both sides check (default a new one, or an earlier install's).")
    @click.option("--host", metavar="ADDRESS", help="Where the game finds the host (default this machine).")
    def install(folder: Path, port: int | None, secret: str | None, host: str | None) -> None:
        """Write the bridge into the game's folder, and print the settings for the mission."""
        files = installer_kind()(folder)
        address = files.install(port, secret, host)
        click.echo(f"Wrote {files.path}. {files.next_step}\nPut this in mission.custom.toml:\n")
        click.echo(f'[world]\nsource = "{game}://{address}"\n\n[{game}]\nsecret = "{address.secret}"')

    @group.command()
    @click.argument("folder", type=_path, metavar=folder_name)
    def uninstall(folder: Path) -> None:
        """Remove the files that install wrote, and nothing else."""
        files = installer_kind()(folder)
        if not files.uninstall():
            click.echo(f"There is no bridge at {files.path}.")
        elif files.path.exists():
            click.echo(f"Removed the bridge, but left files in {files.path} that were added or edited.")
            click.echo("Move that folder away, since the game would take it for a mod, and restart the game.")
        else:
            click.echo(f"Removed {files.path}. Restart the game.")

    @group.command()
    @click.argument("folder", type=_path, metavar=f"[{folder_name}]", required=False)
    @click.option("--port", type=_port, help="Listen on this port, in place of the installed bridge's.")
    @click.option("--secret", envvar=f"HARDPOINT_{game.upper()}_SECRET", help="Try this secret instead.")
    @click.option("--orders", is_flag=True, help="Also try each order, on neutral aircraft that it adds and removes.")
    @click.option("--host", metavar="ADDRESS", help="Listen on this address, in place of the installed bridge's.")
    def doctor(folder: Path | None, port: int | None, secret: str | None, host: str | None, orders: bool) -> None:
        """Say what is wrong with the link, by standing in for the host. Stop the host first."""
        from hardpoint_plugins.bridge.doctor import Doctor
        from hardpoint_plugins.link import report

        if folder is None and not (port and secret):
            raise click.UsageError(f"give {folder_name}, or both --port and --secret.")
        raise click.exceptions.Exit(report(Doctor(game, installer_kind(), orders).examine(folder, port, secret, host)))

    return group
