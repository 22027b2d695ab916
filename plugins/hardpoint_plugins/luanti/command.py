"""`hardpoint luanti`."""

from pathlib import Path

import click

from hardpoint_plugins.bridge import commands_for

luanti = commands_for(
    "luanti",
    "Link to a Luanti server. WORLD_DIR is its world: the folder with world.mt.",
    "WORLD_DIR",
    "hardpoint_plugins.luanti.mod_folder:ModFolder",
)


@luanti.command(context_settings={"ignore_unknown_options": True})
@click.argument("path", type=click.Path(path_type=Path))
@click.argument("run_options", nargs=-1, type=click.UNPROCESSED)
@click.option("--luanti", "program", metavar="PATH", help="The game's server or client (default one that is found).")
@click.option("--port", type=click.IntRange(1, 65535), help="The port that you join (default 30000, or the next free).")
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="For the world and the server's log (default .hardpoint/play in the mission's folder).",
)
def play(path: Path, run_options: tuple[str, ...], program: str | None, port: int | None, folder: Path | None) -> None:
    """Play the mission at PATH in a meadow, on a server that only this machine can join.

    Further options go to `hardpoint run`. Ctrl-C stops the server and the mission.
    """
    from hardpoint_plugins.luanti.play import play

    if not path.exists():
        advice = "Put the mission before the options for its run." if str(path).startswith("-") else "Check its name."
        raise click.UsageError(f"there is no mission at {path}. {advice}")
    folder = folder or (path if path.is_dir() else path.parent) / ".hardpoint" / "play"
    raise click.exceptions.Exit(play(path, run_options, program, port, folder.resolve()))
