"""`hardpoint mods`."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hardpoint.cli.options import set_option

if TYPE_CHECKING:
    from hardpoint.install.asking import Asker
    from hardpoint.install.installation import Installation

_mission_option = click.option("--mission", metavar="PATH", help="The mission, if it is not the current folder.")


@click.group()
@_mission_option
def mods(mission: str | None) -> None:
    """Install, update and roll back other people's mods. A running host takes each change at once."""


def _changing(command: Callable[..., None]) -> Callable[..., None]:
    @_mission_option
    @click.option("--yes", "-y", is_flag=True, help="Agree to what is asked.")
    @click.option("--trust", is_flag=True, help="Accept Python, which can do anything that you can.")
    @set_option
    @functools.wraps(command)
    def run(mission: str | None, yes: bool, trust: bool, settings: Sequence[str], **arguments: Any) -> None:
        from hardpoint.install.asking import Asker

        with _errors_shown("\nNothing was changed."):
            command(_installation(mission, settings), Asker(_say, yes, trust), **arguments)

    return run


@mods.command(context_settings={"allow_extra_args": True})
@click.argument("source")
@_changing
def add(installation: "Installation", asker: "Asker", source: str) -> None:
    """Install a mod and those that it requires, once you have agreed to what they ask for.

    SOURCE is a folder, a zip, an https address, a git address with or without @TAG, or a ready-made mod's name.
    """
    from hardpoint.install import commands

    if click.get_current_context().args:  # click's own message would quote an address, with its password
        raise click.UsageError("add one mod at a time.")
    commands.add(installation, source, asker)


@mods.command()
@click.argument("source")
@_mission_option
def show(source: str, mission: str | None) -> None:
    """Say what a mod is, needs and asks for, without running any of it. SOURCE may be an installed mod's id."""
    from hardpoint.install import overview
    from hardpoint.mission.mission import LOCK_FILE

    with _errors_shown():
        has_lock = _given(mission) or Path(LOCK_FILE).exists()
        for line in overview.show(_installation(mission) if has_lock else None, source):
            _say(line)


@mods.command("list")
@_mission_option
def list_mods(mission: str | None) -> None:
    """Show each mod's version, any newer one, and whether its files were edited here."""
    from hardpoint.install import overview

    with _errors_shown():
        for line in overview.listing(_installation(mission)):
            _say(line)


@mods.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--to", "version", metavar="VERSION", help="This version, and not the newest.")
@_changing
def update(installation: "Installation", asker: "Asker", ids: Sequence[str], version: str | None) -> None:
    """Get the newest version of these mods. You are asked again only if one asks for more."""
    from hardpoint.install import commands

    if version and len(ids) > 1:
        raise click.UsageError("--to is for one mod at a time.")
    commands.update(installation, ids, version, asker)


@mods.command()
@click.argument("id")
@_changing
def rollback(installation: "Installation", asker: "Asker", id: str) -> None:
    """Go back to the version before, with the libraries and the state that it needs."""
    from hardpoint.install import commands

    commands.rollback(installation, id, asker)


@mods.command()
@click.argument("id")
@_changing
def remove(installation: "Installation", asker: "Asker", id: str) -> None:
    """Remove a mod, and the libraries that came only for it. Its state is kept."""
    from hardpoint.install import commands

    commands.remove(installation, id, asker)


@mods.command()
@_changing
def sync(installation: "Installation", asker: "Asker") -> None:
    """Make mods/ match mods.lock, as on a new machine."""
    from hardpoint.install import commands

    commands.sync(installation, asker)


def _given(mission: str | None) -> str | None:
    """`--mission` may come before the subcommand or after it."""
    group = click.get_current_context().parent
    return mission or (group.params["mission"] if group else None)


def _installation(mission: str | None, settings: Sequence[str] = ()) -> "Installation":
    from hardpoint.install.installation import Installation

    return Installation(Path(_given(mission) or "."), settings)


def _say(line: str) -> None:
    from hardpoint.cli.screen import printable
    from hardpoint.install.source import without_passwords

    click.echo(printable(without_passwords(line)))


@contextlib.contextmanager
def _errors_shown(more: str = "") -> Iterator[None]:
    """`more` is added to a refusal."""
    import sqlite3

    from hardpoint.core.errors import MissionError

    try:
        yield
    except MissionError as error:
        raise MissionError(f"{error}{more}") from None
    except BrokenPipeError:
        raise
    except (OSError, sqlite3.Error) as error:
        file = getattr(error, "filename", None) or "a file"
        raise MissionError(f"{file} cannot be used: {getattr(error, 'strerror', None) or error}.") from None
