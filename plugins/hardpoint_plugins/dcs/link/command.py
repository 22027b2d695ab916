"""`hardpoint dcs`."""

from pathlib import Path

import click

_folder = click.Path(path_type=Path)
_port = click.IntRange(1, 65535)


@click.group()
def dcs() -> None:
    """Link to a DCS World server. SAVED_GAMES_DIR is its profile, such as "Saved Games/DCS"."""


@dcs.command()
@click.argument("saved_games_dir", type=_folder)
@click.option("--port", type=_port, help="The loopback port for the hook (default 10380, or an earlier hook's).")
def install(saved_games_dir: Path, port: int | None) -> None:
    """Write the game's hook, with a generated secret. An earlier hook's secret is kept."""
    from hardpoint_plugins.dcs.link.hook_file import HookFile

    file = HookFile(saved_games_dir)
    hook = file.install(port)
    click.echo(f"Wrote {file.path}. Restart the game, and put this in mission.custom.toml:\n")
    click.echo(f'[world]\nsource = "dcs://127.0.0.1:{hook.port}"\n\n[dcs]\nsecret = "{hook.secret}"')


@dcs.command()
@click.argument("saved_games_dir", type=_folder)
def uninstall(saved_games_dir: Path) -> None:
    """Remove the game's hook, and nothing else."""
    from hardpoint_plugins.dcs.link.hook_file import HookFile

    file = HookFile(saved_games_dir)
    click.echo(f"Removed {file.path}. Restart the game." if file.uninstall() else f"There is no {file.path}.")


@dcs.command()
@click.argument("saved_games_dir", type=_folder, required=False)
@click.option("--port", type=_port, help="Try this port, such as a mission's, in place of the installed hook's.")
@click.option("--secret", envvar="HARDPOINT_DCS_SECRET", help="Try this secret in place of the installed hook's.")
@click.option("--orders", is_flag=True, help="Also try each order, on two neutral aircraft that it adds and removes.")
def doctor(saved_games_dir: Path | None, port: int | None, secret: str | None, orders: bool) -> None:
    """Say what is wrong with the link, and try each command. Players see a message for two seconds."""
    from hardpoint_plugins.dcs.link.doctor import examine
    from hardpoint_plugins.dcs.link.hook_file import HookFile
    from hardpoint_plugins.link import report

    if saved_games_dir is None and not (port and secret):
        raise click.UsageError("give SAVED_GAMES_DIR, or both --port and --secret.")
    status = report(examine(HookFile(saved_games_dir) if saved_games_dir else None, port, secret, orders))
    raise click.exceptions.Exit(status)
