"""Finds the secrets in settings, and gives each a stand-in.

Two secrets never share a stand-in, and one has the same stand-in everywhere. So a replay that compares them, or
takes one apart, goes the way that its run did.
"""

import contextlib
import functools
import importlib.resources
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from hardpoint.core.errors import HardpointError
from hardpoint.core.secrets import SHORTEST_WITHIN, Secrets
from hardpoint.mission.masked_toml import URL, Scalar, masked_toml
from hardpoint.mission.secret_names import Secrecy, hides_number, is_ordinary_words, secrecy_of
from hardpoint.mission.toml_file import table_or_none

Path = tuple[str, ...]
_UNNAMED_PASSWORDS = ("tacview", "serve")
_PIECE, _URL_PIECE = re.compile(r"[^\s:]+"), re.compile(r"[^/?&=:#]+")
_USUAL_PATH = re.compile(r"\A((api|v\d+|webhooks?|hooks?|services)/)+")
"""Mods check for it, as in Discord's `api/webhooks/`."""
_COMMENT = re.compile(rb"^[ \t]*(--|#).*", re.MULTILINE)
_STAND_IN = re.compile("[xX]+")


class SecretSettings:
    def __init__(self, everywhere: Secrets, built_in: Collection[str]) -> None:
        self.everywhere = everywhere
        self.in_journal = Secrets()
        """These, and the path of every URL: a journal is passed on, and nobody reads it through first."""
        self._built_in = built_in
        self._listed: set[Path] = set()
        self._sources: list[bytes] = []
        self._plain_settings: set[str] = set()
        self._stand_ins: dict[str, str] = {}
        self._used: Counter[tuple[bool, int]] = Counter()

    def learn(
        self, settings: Iterable[Mapping[str, Any]], listed: Iterable[Path] = (), sources: Iterable[bytes] = ()
    ) -> None:
        """Each of `settings` has tables by id. `listed` are the settings that mods call secret, each from its id."""
        self._listed, self._sources = {*self._listed, *listed}, list(sources) or self._sources
        leaves = dict.fromkeys(leaf for each in settings for leaf in _leaves(each))
        open_values = (URL.sub(r"\3", str(value)) for path, value in leaves if not self._secrecy(path))
        self._plain_settings = {*self._plain_settings, *open_values, *(key for path, _ in leaves for key in path)}
        for path, value in leaves:
            if (stand_in := self._stand_in(path, value)) != value:
                parts = {
                    part: each for part, each in _parts(str(value), str(stand_in)) if not self._is_also_a_word(part)
                }
                self.in_journal.add(parts)
                if self._secrecy(path) or not _is_ordinary_address(str(value)):
                    self.everywhere.add(parts)

    @contextlib.contextmanager
    def hidden_in_errors(self, also: Iterable[Mapping[str, Any]] = ()) -> Iterator[None]:
        """For an error that leaves the host as an exception, not as an event. `also` are settings to learn first."""
        try:
            yield
        except HardpointError as error:
            self.learn(also)
            error.args = self.everywhere.hide(error.args)
            vars(error).update(self.everywhere.hide(vars(error)))
            raise

    def is_secret(self, path: Path, value: object) -> bool:
        """Whether the setting holds a secret, or would once it was filled in."""
        example = "Zq9x8Yw7" if value in ("", [], {}) else value
        return any(self._found(example, path))

    def masked(self, path: Path, value: object) -> object:
        """The setting's value with its secrets hidden, however short."""
        if isinstance(value, Mapping):
            return {key: self.masked((*path, str(key)), each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.masked(path, each) for each in value]
        return self._stand_in(path, value) if _is_scalar(value) else value  # type: ignore[arg-type]

    def masked_assignment(self, path: Path, typed: str) -> str:
        """A `--set`, whose value is TOML or else bare text."""
        assignment = f"{'.'.join(path)}={typed}"
        if table_or_none(assignment) is not None:
            return self.masked_file(assignment)
        return f"{'.'.join(path)}={self._stand_in(path, typed)}"

    def masked_file(self, text: str, mod: str | None = None) -> str:
        """A mission's TOML file, or that mod's `mod.toml`."""
        return masked_toml(text, lambda data: self._found({mod: data.get("settings")} if mod else data, ()))

    def _found(self, value: object, path: Path) -> Iterator[tuple[Scalar, Scalar]]:
        for where, leaf in _leaves(value, path):
            if (stand_in := self._stand_in(where, leaf)) != leaf:
                yield leaf, stand_in

    def _secrecy(self, path: Path) -> Secrecy:
        if path[:2] == _UNNAMED_PASSWORDS or self._is_listed(path):
            return Secrecy.ALWAYS
        # The first key is an id, and so are those under `allow`; a mod may well be called "webhook".
        keys = path[1:2] if path[0] in self._built_in else path[1:]
        return max(map(secrecy_of, keys or path))

    def _is_listed(self, path: Path) -> bool:
        return any(path[:length] in self._listed for length in range(2, len(path) + 1))

    def _stand_in(self, path: Path, value: Scalar) -> Scalar:
        secrecy = self._secrecy(path)
        if isinstance(value, int):
            is_named = any(hides_number(key, value) for key in path[1:])
            is_named |= path[:2] == _UNNAMED_PASSWORDS or self._is_listed(path)
            return int(self._piece(str(abs(value)))) if secrecy and is_named else value
        is_harmless = secrecy is Secrecy.UNLESS_WORDS or (secrecy is Secrecy.UNLESS_KNOWN and self._is_known(value))
        if not secrecy or URL.fullmatch(value) or (is_harmless and is_ordinary_words(value)):
            return URL.sub(self._url, value)
        return _PIECE.sub(lambda piece: self._piece(piece[0]), value)

    def _url(self, url: re.Match[str]) -> str:
        """The scheme and host stay, since a request is allowed and matched by them."""
        private = _USUAL_PATH.sub("", url[5])
        user, rest = (_URL_PIECE.sub(lambda piece: self._piece(piece[0]), part or "") for part in (url[2], private))
        return f"{url[1]}{user}{'@' * (url[2] is not None)}{url[3]}{url[4]}{url[5].removesuffix(private)}{rest}"

    def _piece(self, text: str) -> str:
        """Crosses, or ones for a number. Those of one length differ as binary numbers do."""
        if _STAND_IN.fullmatch(text):
            return text
        if text not in self._stand_ins:
            kind = is_number, size = text.isascii() and text.isdigit(), len(text.encode(errors="surrogatepass"))
            bits = f"{self._used[kind]:0{size}b}"[-size:]
            self._stand_ins[text] = bits.translate(str.maketrans("01", "12" if is_number else "xX"))
            self._used[kind] += 1
        return self._stand_ins[text]

    def _is_known(self, text: str) -> bool:
        return text in self._plain_settings or any(self._times_quoted(text, each) for each in self._sources)

    def _is_also_a_word(self, secret: str) -> bool:
        """A password such as "blue" or "position" is hidden only in the settings, or it would take names with it."""
        if len(secret) >= SHORTEST_WITHIN and not secret.replace("_", "").replace(" ", "").isalpha():
            return False
        word = secret.encode(errors="surrogatepass")
        using = (_COMMENT.sub(b"", each) for each in self._sources if word in each)
        spare = 1 if len(secret) >= SHORTEST_WITHIN else 0  # a long one can be replaced where it is a whole string
        return (
            any(secret in each for each in self._plain_settings)
            or word in _words_of_the_api()
            or any(code.count(word) > spare * self._times_quoted(secret, code) for code in using)
        )

    @staticmethod
    def _times_quoted(text: str, source: bytes) -> int:
        return sum(source.count(f"{quote}{text}{quote}".encode(errors="surrogatepass")) for quote in "\"'")


@functools.cache
def _words_of_the_api() -> bytes:
    return (importlib.resources.files("hardpoint_lua") / "types" / "hardpoint.lua").read_bytes()


def _is_scalar(value: object) -> bool:
    return isinstance(value, str | int) and not isinstance(value, bool)


def _leaves(value: object, path: Path = ()) -> Iterator[tuple[Path, Scalar]]:
    if isinstance(value, Mapping):
        for key, each in value.items():
            yield from _leaves(each, (*path, str(key)))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _leaves(each, path)
    elif _is_scalar(value):
        yield path, value  # type: ignore[misc]


def _parts(secret: str, stand_in: str) -> Iterator[tuple[str, str]]:
    """The whole, and each piece that would let its reader in by itself, such as the token in a URL."""
    yield secret, stand_in
    for pattern in (_PIECE, _URL_PIECE):
        for piece, hidden in zip(pattern.findall(secret), pattern.findall(stand_in), strict=False):
            is_telling = len(piece) > 2 * SHORTEST_WITHIN or not is_ordinary_words(piece)
            if piece != hidden and len(piece) == len(hidden) >= SHORTEST_WITHIN and is_telling:
                yield piece, hidden
    for url, hidden in zip(URL.finditer(secret), URL.finditer(stand_in), strict=False):
        if url[2]:
            yield url[2].rpartition(":")[2], hidden[2].rpartition(":")[2]


def _is_ordinary_address(text: str) -> bool:
    """As a link to the server's rules."""
    return all(not url[2] and is_ordinary_words(url[5]) for url in URL.finditer(text))
