"""`hardpoint state`."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hardpoint.cli.options import set_option

if TYPE_CHECKING:
    from hardpoint.core.secrets import Secrets
    from hardpoint.mission.mission import Mission


@click.group()
def state() -> None:
    """Read a mod's saved state, or go back to a copy of it."""


@state.command()
@click.argument("mod")
@click.argument("path", default=".")
@click.option("--copy", "number", type=int, metavar="N", help="Show this copy instead.")
@set_option
def show(mod: str, path: str, number: int | None, settings: Sequence[str]) -> None:
    """Print MOD's saved state as JSON, and list its copies on standard error.

    PATH is the mission, by default the current folder. This works while the host runs.
    """
    import json

    from hardpoint.state.nodes import unpack
    from hardpoint.state.simplifying import as_json_data
    from hardpoint.storage import saved

    with _mission(path, settings) as mission:
        folder, secrets = mission.data_dir, _secrets_of(mission)
        for copy, kept in saved.copies_of(folder, mod).items():
            click.echo(f"Copy {copy.number}: version {kept.version}, {copy.reason}, {copy.date}", err=True)
        row = saved.current(folder, mod) if number is None else saved.chosen(folder, mod, number)
        click.echo(f"{mod}, at version {row.version}:", err=True)
        text = json.dumps(secrets.hide(as_json_data(unpack(row.data))), indent=2)
    click.echo(text)


@state.command()
@click.argument("mod")
@click.argument("path", default=".")
@click.option("--copy", "number", type=int, metavar="N", help="Go back to this copy, which `show` lists.")
@click.option("--from", "former", metavar="ID", help="Take the state that was saved under the mod's former id.")
@set_option
def restore(mod: str, path: str, number: int | None, former: str | None, settings: Sequence[str]) -> None:
    """Go back to the state that MOD had before its last migration.

    PATH is the mission, by default the current folder. The host may be running. What is replaced is kept as a copy.
    """
    from hardpoint.core.errors import MissionError
    from hardpoint.mods.change_request import ChangeRequest, ask_host
    from hardpoint.storage import saved

    with _mission(path, settings) as mission:
        folder = mission.data_dir
        row = (
            saved.current(folder, former) if former and number is None else saved.chosen(folder, former or mod, number)
        )
        if answer := ask_host(folder, ChangeRequest(states={mod: row})):
            if answer.problems:
                raise MissionError("\n".join([*answer.problems, f"{mod}'s state was left as it is."]))
            kept, version = answer.copies.get(mod), answer.state_versions.get(mod, row.version)
        elif saved.holds(folder, mod, row):
            click.echo(f"{mod}'s saved state is that already. Nothing was changed.")
            return
        else:
            kept, version = (copy.number if (copy := saved.replace(folder, mod, row)) else None), row.version
    click.echo(f"{mod}'s state is restored, at version {row.version}.")
    if version != row.version and number != 0:
        click.echo(f"{mod} is running, and has migrated it to version {version} again.")
    if kept:
        click.echo(f"What it replaced is kept. To undo this, restore with --copy {kept}.")


def _secrets_of(mission: "Mission") -> "Secrets":
    from hardpoint.core.secrets import Secrets
    from hardpoint.mission.secret_settings import SecretSettings
    from hardpoint.mods.listings import listings_in
    from hardpoint.mods.manifest import reserved_ids
    from hardpoint.watch.edits import learn_secrets

    secrets = SecretSettings(Secrets(), reserved_ids())
    learn_secrets(secrets, mission.layers.each(), listings_in(mission.mod_roots))
    return secrets.everywhere


@contextlib.contextmanager
def _mission(path: str, settings: Sequence[str]) -> Iterator["Mission"]:
    """A fault in using its data folder ends the command with one message."""
    import sqlite3

    from hardpoint.core.errors import BadValue, MissionError
    from hardpoint.mission.mission import Mission

    mission = Mission.read(Path(path), settings)
    try:
        yield mission
    except (OSError, sqlite3.Error, BadValue, ValueError) as error:
        raise MissionError(f"the saved state in {mission.data_dir} cannot be used ({error}).") from None
