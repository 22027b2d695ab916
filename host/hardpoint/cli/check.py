"""`hardpoint check`."""

import contextlib
import sys
from collections.abc import Sequence

import click

from hardpoint.cli.options import mods_option, set_option


@click.command()
@click.argument("path")
@mods_option
@set_option
@click.option("--json", "as_json", is_flag=True, help="Print the problems as JSON.")
@click.option("--story", is_flag=True, help="Print the milestones' graph as Mermaid. Problems go to standard error.")
def check(path: str, mods: Sequence[str], settings: Sequence[str], as_json: bool, story: bool) -> None:
    """List every problem in a mission or in mods.

    PATH is a mission folder, a file that a plugin opens, a mod, or a folder of mods.

    The mods are started on a dry host, which uses no saved state, opens no port and connects to no server. So their
    code does run, and a Python mod can do whatever you can: check only Python that you trust.

    The exit status is 1 if there is an error, and 2 if PATH or the arguments cannot be used.
    """
    import json

    from hardpoint.check.checker import find_problems
    from hardpoint.cli.output import Output

    if story and as_json:
        raise click.UsageError("give --story or --json, not both.")
    with contextlib.redirect_stdout(sys.stderr):  # a Python mod's print must not land among the problems
        problems, graph = find_problems(path, mods, settings)
    errors = sum(problem.severity == "error" for problem in problems)
    if as_json:
        click.echo(json.dumps({"problems": [problem._asdict() for problem in problems]}, indent=2))
    else:
        if story:
            click.echo("\n".join(graph))
        output = Output(sys.stderr if story else sys.stdout, verbose=False)
        for problem in problems:
            output.line(str(problem), "red" if problem.severity == "error" else "yellow")
        output.line(f"{errors} error(s), {len(problems) - errors} warning(s)." if problems else "No problems.", "bold")
    raise SystemExit(1 if errors else 0)
