"""Tacview's flag on `hardpoint run`."""

from pathlib import Path

import click

record = click.Option(
    ["--record"],
    metavar="FILE",
    callback=lambda context, parameter, file: None if file is None else f"tacview.record={Path(file).absolute()}",
    help="Record the run for Tacview, as an .acmi or a .zip.acmi.",
)
