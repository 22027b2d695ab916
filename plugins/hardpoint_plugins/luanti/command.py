"""`hardpoint luanti`."""

from pathlib import Path

import click

_folder = click.Path(path_type=Path)
_port = click.IntRange(1, 65535)


@click.group()
def luanti() -> None:
    """Link to a Luanti server. WORLD_DIR is its world: the folder with world.mt."""


@luanti.command()
@click.argument("world_dir", type=_folder)
@click.option("--port", type=_port, help="The host's loopback port (default 10390, or an earlier install's).")
@click.option("--secret", help="The secret that both sides check (default a new one, or an earlier install's).")
def install(world_dir: Path, port: int | None, secret: str | None) -> None:
    """Write the bridge into the world's mods, and print the settings for both sides."""
    from hardpoint_plugins.luanti.mod_folder import ModFolder

    folder = ModFolder(world_dir)
    address = folder.install(port, secret)
    click.echo(f"Wrote {folder.path}. Put this in the server's minetest.conf, and restart it:\n")
    click.echo("secure.http_mods = hardpoint\n")
    click.echo("If that setting is there, add hardpoint after a comma. Put this in mission.custom.toml:\n")
    click.echo(f'[world]\nsource = "luanti://127.0.0.1:{address.port}"\n\n[luanti]\nsecret = "{address.secret}"')


@luanti.command()
@click.argument("world_dir", type=_folder)
def uninstall(world_dir: Path) -> None:
    """Remove the files that install wrote, and nothing else."""
    from hardpoint_plugins.luanti.mod_folder import ModFolder

    folder = ModFolder(world_dir)
    if not folder.uninstall():
        click.echo(f"There is no bridge in {folder.path}.")
    elif folder.path.exists():
        click.echo(f"Removed the bridge, but left files in {folder.path} that were added or edited.")
        click.echo("Move that folder away, since the game would take it for a mod, and restart the server.")
    else:
        click.echo(f"Removed {folder.path}. Restart the server.")


@luanti.command()
@click.argument("world_dir", type=_folder, required=False)
@click.option("--port", type=_port, help="Listen on this port, in place of the installed bridge's.")
@click.option("--secret", envvar="HARDPOINT_LUANTI_SECRET", help="Try this secret in place of the installed bridge's.")
@click.option("--orders", is_flag=True, help="Also try each order, on neutral aircraft that it adds and removes.")
def doctor(world_dir: Path | None, port: int | None, secret: str | None, orders: bool) -> None:
    """Test any game's bridge, by standing in for the host. Stop the mission first."""
    from hardpoint_plugins.link import report
    from hardpoint_plugins.bridge.doctor import examine
    from hardpoint_plugins.luanti.mod_folder import ModFolder

    if world_dir is None and not (port and secret):
        raise click.UsageError("give WORLD_DIR, or both --port and --secret.")
    status = report(examine(ModFolder(world_dir) if world_dir else None, port, secret, orders))
    raise click.exceptions.Exit(status)
