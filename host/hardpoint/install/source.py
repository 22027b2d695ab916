"""Where a mod comes from, as an admin, a `[sources]` table or the lock names it."""

import os
import re
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote, urlsplit

from hardpoint.core.errors import MissionError, Place, suggest
from hardpoint.install.ready_made import ready_made_mods
from hardpoint.mission.paths import from_setting

FILE_SUFFIXES = (".zip", ".lua", ".py")
LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SSH_SHORTHAND = re.compile(r"[\w.-]+@[\w.-]+:")
_NO_SECRET = re.compile(r"(id|ref|ref_type|sha|tag|v|version|path|file|name|format|job|dl|raw|export|download)(=.*)?")
"""Any other field of a query may be one."""


class ModSource(NamedTuple):
    kind: Literal["ready-made", "path", "download", "git", "git or download"]
    address: str
    """With no credentials, so it can be shown and stored."""
    ref: str | None = None
    """What followed `@`."""
    login: str | None = None
    """As `user:password`."""
    secret_query: str = ""

    def __str__(self) -> str:
        return f"{self.address}@{self.ref}" if self.ref else self.address

    @property
    def is_local(self) -> bool:
        return self.kind == "path" or self.address.startswith("file:") or Path(self.address).is_absolute()

    @property
    def name(self) -> str:
        """That of its last folder or file."""
        return re.split(r"[/\\:]", unquote(self.address.partition("?")[0]).rstrip("/\\").removesuffix("/.git"))[-1]

    def for_lock(self, mission: Path) -> str:
        """A path inside the mission moves with it."""
        if self.kind != "ready-made" and (path := Path(self.address)).is_absolute():
            return f"./{path.relative_to(mission).as_posix()}" if path.is_relative_to(mission) else path.as_posix()
        return self.address

    def error(self, problem: str) -> MissionError:
        """A library's message may quote the address."""
        secrets = [
            *(self.login or "").split(":", 1)[-1:],
            *(each.partition("=")[2] for each in self.secret_query.split("&")),
        ]
        for secret in (each for each in secrets if len(each) > 3):
            problem = problem.replace(secret, "***").replace(quote(secret), "***")
        return MissionError(problem, Place(str(self)))


def parse_source(text: str, base: Path, names_first: bool = False) -> ModSource:
    """Paths start from `base`. With `names_first`, a bare name is a ready-made mod's even if a folder has it too."""
    text = text.strip()
    if "://" in text:
        return _from_url(text)
    if _SSH_SHORTHAND.match(text):
        user, _, rest = text.partition("@")
        address, _, ref = rest.partition("@")
        return ModSource("git", f"{user}@{address}", ref or None)
    path = Path(os.path.normpath(base / from_setting(text)))
    if text in ready_made_mods() and (names_first or not path.exists()):
        return ModSource("ready-made", text)
    if text and path.exists():
        is_bare = (path / "HEAD").is_file() and (path / "objects").is_dir()
        return ModSource("git" if is_bare else "path", str(path))
    repository, _, ref = text.rpartition("@")
    if repository and (base / from_setting(repository)).is_dir():
        return ModSource("git", os.path.normpath(base / from_setting(repository)), ref or None)
    if re.fullmatch(r"\w*", text):
        raise MissionError(f"there is no folder or ready-made mod '{text}'. {suggest(text, ready_made_mods())}")
    # What comes before an @ may be a password.
    problem = "no such file or folder. Check the path; an address begins with https://."
    raise MissionError(problem, Place(re.sub(r"^[^/\\]*@(?=.*/)", "", text).partition("?")[0]))


def _from_url(text: str) -> ModSource:
    try:
        url = urlsplit(text)
        _ = url.port
    except ValueError:
        url = None
    if not url or not (url.hostname or url.scheme == "file") or "@" in url.fragment:
        raise MissionError(
            "that address has no valid host and port. In a password, write / as %2F, ? as %3F and # as %23."
        )
    login, _, host = url.netloc.rpartition("@")
    if is_ssh := url.scheme in ("ssh", "git+ssh"):
        host = f"{login.partition(':')[0]}@{host}".removeprefix("@")
    is_file = url.scheme in ("http", "https") and url.path.lower().endswith(FILE_SUFFIXES)
    path, _, ref = (url.path, "", "") if is_file else url.path.partition("@")
    fields = [each for each in url.query.split("&") if each]
    secret = [each for each in fields if not _NO_SECRET.fullmatch(each)]
    query = "&".join(each for each in fields if each not in secret)
    address = f"{url.scheme}://{host}{path}{'?' * bool(query)}{query}"
    is_git = url.scheme not in ("http", "https") or ref or path.rstrip("/").endswith(".git")
    source = ModSource(
        "git" if is_git else "download" if is_file or fields else "git or download",
        address, ref or None, None if is_ssh else unquote(login) or None, "&".join(secret),
    )  # fmt: skip
    if url.scheme not in ("https", "http", "git", "ssh", "git+ssh", "file"):
        raise source.error("is of a kind that cannot be fetched. Use an https, ssh or file address.")
    if not is_private(address):
        raise source.error("is not encrypted, so anyone on the way could change the mod. Use an https address.")
    return source


def without_passwords(text: str) -> str:
    """For a lock that one was typed into."""
    return re.sub(r"(https?://)[^/\s]*@", r"\1", text)


def is_private(address: str) -> bool:
    url = urlsplit(address)
    return url.scheme not in ("http", "git") or url.hostname in LOOPBACK
