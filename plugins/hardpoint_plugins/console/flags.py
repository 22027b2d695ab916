"""The console's flag on `hardpoint run`."""

import click

no_console = click.Option(
    ["--no-console"],
    is_flag=True,
    callback=lambda context, parameter, given: "console.enabled=false" if given else None,
    help="Do not serve the web console.",
)
