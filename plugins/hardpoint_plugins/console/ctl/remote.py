"""A running host as `hardpoint ctl` reaches it."""

import contextlib
import json
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click

from hardpoint_plugins.console import registry
from hardpoint_plugins.console.ctl import output

SECONDS_AWAY = 60
# With no proxy, since one from the environment would be handed the token.
_open = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


class NoHost(click.ClickException):
    exit_code = 2


class Remote:
    def __init__(self, url: str | None, token: str | None, mission: str | None, as_json: bool, steers: bool) -> None:
        self._as_json = as_json
        if url:
            url, _, in_link = url.partition("#token=")
            self._url, self._token = url.rstrip("/"), token or in_link
        else:
            note = _find(mission, steers)
            self._url, self._token = note["url"], token or note["token"]

    def show(
        self, layout: str | Callable[[output.Reply], None], path: str, body: object = None, query: str = ""
    ) -> dict[str, Any]:
        return self._print(layout, *self._ask(quote(path) + query, body))

    def steer(self, **body: object) -> None:
        """Returns once the replay is where it was sent. Its console is away for a while if that is back in time."""
        status, reply = self._ask("api/replay", body)
        heard_at = time.monotonic()
        while status == 200 and reply["replay"]["state"] == "going":
            time.sleep(0.05)
            try:
                if (answer := self._ask("api/replay"))[0] == 200:
                    (status, reply), heard_at = answer, time.monotonic()
            except NoHost:
                pass
            if time.monotonic() > heard_at + SECONDS_AWAY:
                raise NoHost("the replay has closed, or is not answering.")
        self._print("replay", status, reply)

    def _ask(self, path: str, body: object = None) -> tuple[int, dict[str, Any]]:
        try:
            return _call(self._url, self._token, path, body)
        except (OSError, ValueError, HTTPException) as error:
            raise NoHost(f"no host answers at {self._url} ({getattr(error, 'reason', error)}).") from None

    def _print(
        self, layout: str | Callable[[output.Reply], None], status: int, reply: dict[str, Any]
    ) -> dict[str, Any]:
        if self._as_json:
            click.echo(json.dumps(reply))
        elif "error" not in reply:
            try:
                (layout if callable(layout) else getattr(output, layout))(reply)
            except KeyError:
                raise NoHost("the host and this ctl are of different versions. Upgrade the older one.") from None
        else:
            output.error(reply)
        if status != 200:
            raise click.exceptions.Exit(1)
        return reply


def _call(url: str, token: str, path: str, body: object = None) -> tuple[int, dict[str, Any]]:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(f"{url}/{path}", data, {"Authorization": f"Bearer {token}"})
    try:
        with _open(request, timeout=40) as response:
            return response.status, json.load(response)
    except urllib.error.HTTPError as error:
        with error:
            return error.code, json.load(error)


def _find(mission: str | None, steers: bool) -> dict[str, str]:
    running = [note for file, note in registry.notes().items() if _answers(file, note)]
    here = Path(mission or ".").resolve()
    replays = [note for note in running if Path(note["folder"]).is_file()]
    running = [note for note in replays if here == Path(note["folder"])] or (steers and replays) or running
    chosen = [note for note in running if note["mission"] == mission or here.is_relative_to(note["folder"])]
    if not mission:  # what is meant for a replay must not reach the live game
        chosen += [note for note in replays if any(note["mission"] == each["mission"] for each in chosen)]
    chosen = chosen or ([] if mission else running)
    if len(chosen) == 1:
        return chosen[0]
    if not running:
        raise NoHost("no host is running with its console. Start one with `hardpoint run`, or give --url.")
    listed = "".join(f"\n  {note['mission']} in {note['folder']}, at {note['url']}" for note in running)
    raise NoHost(f"choose a host with --mission, by its folder or its journal. These are running:{listed}")


def _answers(file: Path, note: dict[str, str]) -> bool:
    try:
        return _call(note["url"], note["token"], f"api/logs?after={10**15}")[0] == 200
    except (OSError, ValueError):
        # A killed host leaves its note behind. A live one touches its own now and then.
        with contextlib.suppress(OSError):
            registry.remove_if_abandoned(file)
        return False
