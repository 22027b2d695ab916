"""The journal's flag on `hardpoint run`."""

from pathlib import Path

import click

journal = click.Option(
    ["--journal"],
    metavar="FILE",
    callback=lambda context, parameter, file: None if file is None else f"journal.file={Path(file).absolute()}",
    help="Record the run, for `hardpoint replay`.",
)
