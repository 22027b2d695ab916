"""`hardpoint debug`."""

import sys

import click


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="Wait for one editor on this loopback port; 0 is any.")
@click.option(
    "--install", "editor", is_flag=False, flag_value="", metavar="[COMMAND]",
    help="Install the extension for VS Code, or for the editor of its family that COMMAND starts.",
)  # fmt: skip
def debug(port: int | None, editor: str | None) -> None:
    """Be an editor's debugger for a journal, a mission or a test, in Lua and in Python.

    The editor starts this command, and speaks the Debug Adapter Protocol on its standard input and output.
    """
    from hardpoint.debug import adapter

    if editor is not None:
        from hardpoint.debug.vs_code import install

        click.echo(f"Installed in {install(editor)}. Open a mission's folder there, and press F5.")
    elif port is not None:
        adapter.serve_on_port(port, click.echo)
    elif sys.stdin.isatty():
        raise click.UsageError("an editor starts this command. For VS Code, run: hardpoint debug --install")
    else:
        # Not sys.stdin, whose lock a waiting thread would hold as Python ends.
        adapter.serve(open(0, "rb", closefd=False), sys.stdout.buffer)  # noqa: SIM115
