"""`hardpoint ctl`."""

import sys
import time
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urlencode

import click

from hardpoint import finite

if TYPE_CHECKING:
    from hardpoint_plugins.console.ctl.remote import Remote


def _remember(context: click.Context, parameter: click.Parameter, value: object) -> None:
    if value:
        context.meta[f"ctl.{parameter.name}"] = value


def _shared_options() -> list[click.Option]:
    option = partial(click.Option, expose_value=False, callback=_remember)
    return [
        option(["--token"], envvar="HARDPOINT_TOKEN", help="Its admin token; better given as HARDPOINT_TOKEN."),
        option(["--url"], envvar="HARDPOINT_URL", help="A host's address, for one that cannot be found."),
        option(["--mission"], help="Which of several hosts, by its mission's name or folder, or a replay's journal."),
        option(["--json"], is_flag=True, help="Print the reply as JSON."),
    ]


def _remote(steers: bool = False) -> "Remote":
    from hardpoint_plugins.console.ctl.remote import Remote

    meta = click.get_current_context().meta
    return Remote(meta.get("ctl.url"), meta.get("ctl.token"), meta.get("ctl.mission"), "ctl.json" in meta, steers)


@click.group()
def ctl() -> None:
    """Talk to a running host. It is found by itself, if it runs as this user on this machine."""


@ctl.command()
def status() -> None:
    """Show the live source, the mods, the peers, the milestones and the flags."""
    _remote().show("status", "api/status")


@ctl.command()
def health() -> None:
    """Say what is wrong, if anything. The exit status is 0 for a healthy host, and otherwise 1."""
    try:
        _remote().show("health", "health")
    except click.ClickException as no_host:
        raise click.ClickException(no_host.message) from None


@ctl.command()
def stats() -> None:
    """Show the picture's timings and views."""
    _remote().show("stats", "api/stats")


@ctl.command()
@click.argument("mod", required=False)
def reload(mod: str | None) -> None:
    """Reload MOD, or whatever has changed on disk."""
    _remote().show("mods", f"api/mods/{mod}/reload" if mod else "api/reload", {})


@ctl.command()
@click.argument("mod")
def enable(mod: str) -> None:
    """Start a mod that was disabled, or that crashed the host."""
    _remote().show("mods", f"api/mods/{mod}/enable", {})


@ctl.command()
@click.argument("mod")
def disable(mod: str) -> None:
    """Stop a mod until it is enabled, over restarts too. It keeps its state."""
    _remote().show("mods", f"api/mods/{mod}/disable", {})


@ctl.command()
@click.argument("name")
def milestone(name: str) -> None:
    """Reach the milestone NAME now. A timed one moves mission time on to its own."""
    _remote().show("milestone", "api/milestone", {"name": name})


@ctl.command()
@click.argument("name", default="")
def why(name: str) -> None:
    """Say what the milestone NAME is waiting for. With no NAME, say it of each one that waits."""
    _remote().show("why", "api/why", query=f"?{urlencode({'name': name})}")


@ctl.command()
def pause() -> None:
    """Pause a replay."""
    _remote(steers=True).steer(action="pause")


@ctl.command()
def resume() -> None:
    """Play a paused replay on."""
    _remote(steers=True).steer(action="resume")


@ctl.command()
@click.argument("times", metavar="N", type=click.FloatRange(min=0, min_open=True), callback=finite)
def speed(times: float) -> None:
    """Play a replay on, at N times real time."""
    _remote(steers=True).steer(action="resume", speed=times)


@ctl.command()
def step() -> None:
    """Play one frame of a replay, and pause."""
    _remote(steers=True).steer(action="step")


@ctl.command()
@click.argument("to", metavar="TIME|failure")
def goto(to: str) -> None:
    """Send a replay to a time, such as 40:00, or to its next failure, and pause there."""
    _remote(steers=True).steer(action="goto", to=to)


@ctl.command("eval")
@click.argument("mod")
@click.argument("code")
def evaluate(mod: str, code: str) -> None:
    """Run Lua CODE in MOD's sandbox. If CODE is -, it is read from standard input."""
    if code == "-":
        code = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    _remote().show("result", f"api/mods/{mod}/eval", {"code": code})


@ctl.command()
@click.option("--follow", "-f", is_flag=True, help="Keep printing new entries.")
@click.option("--verbose", "-v", is_flag=True, help="Include routine events.")
def logs(follow: bool, verbose: bool) -> None:
    """Show the latest events."""
    from hardpoint_plugins.console.ctl.output import LogPrinter

    remote, printer, after = _remote(), LogPrinter(), 0
    while True:
        events = remote.show(printer.show, "api/logs", query=f"?after={after}&routine={int(verbose)}")["events"]
        if not follow:
            return
        after = events[-1]["seq"] if events else after
        time.sleep(0.5)


for _command in (ctl, *ctl.commands.values()):  # they may come before the subcommand or after it
    _command.params += _shared_options()
