"""HTTPS, for downloads and for git: who signs in, how much may come, and how far it has got."""

import contextlib
import errno
import netrc
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit

import urllib3
from dulwich.client import default_urllib3_manager
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from hardpoint.install.source import ModSource, is_private
from hardpoint.mods.files import MAX_MOD_BYTES
from hardpoint.system.tls import tls_context

MOST_BYTES = 4 * MAX_MOD_BYTES
SILENT_SECONDS = 20


def connections(source: ModSource) -> Any:
    """They use the environment's proxy and the system's certificates."""
    pool: Any = default_urllib3_manager(None, base_url=source.address, timeout=SILENT_SECONDS)
    pool.connection_pool_kw["ssl_context"] = tls_context()
    open_url = pool.urlopen

    def open_if_private(method: str, url: str, *args: Any, **options: Any) -> Any:
        if not is_private(url):
            raise source.error("leads to an address that is not encrypted, so it was not followed.")
        options.setdefault("retries", urllib3.Retry(total=None, connect=0, read=0, other=0, redirect=10))
        return open_url(method, url, *args, **options)

    pool.urlopen = open_if_private  # a redirect comes through it too
    return pool


def login_for(source: ModSource) -> str | None:
    with contextlib.suppress(OSError, netrc.NetrcParseError):
        if not source.login and (found := netrc.netrc().hosts.get(urlsplit(source.address).hostname or "")):
            return f"{found[0]}:{found[2]}"
    return source.login and (source.login if ":" in source.login else f"{source.login}:")


@contextlib.contextmanager
def receiving(source: ModSource, file: BinaryIO, total: int | None = None) -> Iterator[Callable[[bytes], int]]:
    """Gives what writes to `file`. It shows a bar on a terminal, and elsewhere a line for each 4 MiB."""
    console, count = Console(stderr=True), 0
    columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(f"Downloading {source.name!r}", total=total)

        def write(chunk: bytes) -> int:
            nonlocal count
            before, count = count, count + len(chunk)
            if max(count, total or 0) > MOST_BYTES:
                raise source.error(f"is larger than {MOST_BYTES >> 20} MiB, which is too large for a mod.")
            if bar.disable and before >> 22 != count >> 22:
                print(f"Downloading {source.name!r}: {count >> 20} MiB", file=sys.stderr, flush=True)
            bar.update(task, completed=count)
            return file.write(chunk)

        yield write
    print(f"Downloaded {source.name!r}: {count / 1024:,.1f} KiB", file=sys.stderr)


def download(source: ModSource, target: Path) -> None:
    pool = connections(source)
    query = f"{'&' if '?' in source.address else '?'}{source.secret_query}" if source.secret_query else ""
    headers = urllib3.make_headers(user_agent="hardpoint", basic_auth=login_for(source), basic_auth_encoding="utf-8")
    try:
        response = pool.request("GET", source.address + query, headers=headers, preload_content=False)
    except urllib3.exceptions.HTTPError as error:
        raise source.error(why_unreachable(error)) from None
    with response, target.open("wb") as file:
        if response.status != 200:
            problem = f"answers with status {response.status}. Check the address, or try again later."
            raise source.error(why_refused(source) if response.status in (401, 403) else problem)
        if response.length_remaining is None and not response.chunked and target.suffix.lower() != ".zip":
            raise source.error("is sent without its length, so a cut download would go unnoticed. Use a zip.")
        with receiving(source, file, response.length_remaining) as write:
            try:
                for chunk in response.stream(2**16):
                    write(chunk)
            except urllib3.exceptions.HTTPError:
                raise source.error("was cut off before its end. Try again.") from None


def why_refused(source: ModSource) -> str:
    if login_for(source) or source.secret_query:
        return "has refused the password or token. Check it, and that it has not expired."
    return (
        "needs a user and a password. Give them in the address to `add`, or put them in the file .netrc in your home "
        "folder, which only you may be able to read."
    )


def why_unreachable(error: BaseException) -> str:
    """By the first cause, since the errors around it quote addresses."""
    while cause := error.__cause__ or getattr(error, "reason", None) or error.__context__:
        if not isinstance(cause, BaseException):
            break
        error = cause
    if getattr(error, "errno", None) == errno.ENOSPC:
        return f"cannot be fetched, since the disk with {tempfile.gettempdir()} is full. Free some space."
    if message := getattr(error, "verify_message", None):
        return f"has a certificate that is not trusted: {message}. To trust another, name its file in SSL_CERT_FILE."
    return f"cannot be fetched: {getattr(error, 'strerror', None) or error}. Check the address, or try again later."
