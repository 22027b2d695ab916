"""`hardpoint new`."""

from pathlib import Path

import click

_FOLDER = click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
_PYTHON = click.option("--python", is_flag=True, help="Write the mod in Python, not Lua.")


@click.group()
def new() -> None:
    """Make a mission or a mod that runs and has a passing test. It never overwrites a file of yours."""


@new.command()
@_FOLDER
@_PYTHON
@click.option(
    "--with", "ready_made", multiple=True, metavar="NAME",
    help="Add a ready-made mod, such as afac or scoreboard; also to a mission that exists. Repeatable.",
)  # fmt: skip
def mission(folder: Path, python: bool, ready_made: tuple[str, ...]) -> None:
    """Make a mission in FOLDER, with one small mod."""
    from hardpoint_plugins.kit import scaffold

    scaffold.write(scaffold.mission_files(folder, python, ready_made))
    click.echo(f"Next:\n  hardpoint run {_quoted(folder)}\n  hardpoint test {_quoted(folder)}")


@new.command()
@_FOLDER
@_PYTHON
def mod(folder: Path, python: bool) -> None:
    """Make a mod in FOLDER, whose name is its id."""
    from hardpoint_plugins.kit import scaffold

    scaffold.write(scaffold.mod_files(folder, python))
    scaffold.write_types(folder)
    click.echo(f"Next:\n  hardpoint test {_quoted(folder)}")


@new.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path), default=".")
def types(folder: Path) -> None:
    """Write the editors' types again, with those of the mission's own declarations."""
    from hardpoint_plugins.kit import scaffold

    click.echo(f"Wrote the types in {scaffold.write_types(folder)}.")


def _quoted(folder: Path) -> str:
    return f'"{folder}"' if " " in str(folder) else str(folder)
