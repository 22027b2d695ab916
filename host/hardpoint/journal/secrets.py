"""Finds the secrets in settings, and keeps them out of a journal."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import tomli

from hardpoint.core.errors import SECRET_KEY

SHORTEST = 8
"""A shorter secret could be any word or bytes of the run, so it is hidden only in the settings' own text."""
_PASSWORD_TABLES = [("tacview", "serve")]
"""Their keys do not say so, and their passwords must differ, so each is hidden by its key's first letter."""
_URL = re.compile(r"([A-Za-z][\w+.-]{0,30}://)(?:([^/?#\s]*)@)?([^/?#\s]*)(/?)([^?#\s]*)(\??)(\S*)")
_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*\''''
_TOKEN = re.compile(rf"#[^\n]*|{_STRING}|[\w+-]+", re.DOTALL)
_ASSIGNMENT = re.compile(r"""(?<![\w.-])([\w.-]+)(["']?[ \t]*=[ \t]*)([^\r\n]+)""")
_OVERRIDE = re.compile(r"([\w-]+(?:\.[\w-]+)+)=(.*)", re.DOTALL)

Found = tuple[str | int, str | int]
"""A setting's value, and what stands in for it."""


class Secrets:
    """One thread may learn while another hides."""

    def __init__(self) -> None:
        self._masks: dict[bytes, bytes] = {}
        self._keys = {b"hardpoint"}  # every mod needs that word
        self._longest_first: list[tuple[bytes, bytes]] = []

    def learn(self, settings: Mapping[str, Any]) -> None:
        self._keys.update(_bytes(key) for key in _keys_in(settings))
        for value, mask in _find(settings):
            if isinstance(value, str):
                self._add(value, str(mask))
                for url in _URL.finditer(value):
                    # A path such as /position is no token, and to hide that word everywhere would break mods.
                    path = "" if re.fullmatch("[a-z_]{1,12}", url[5]) else url[5]
                    for part in (*(url[2] or "").split(":"), path, url[7]):
                        self._add(part, _crosses(part))
        # A password such as "password" must not take the setting's name with it.
        masks = [pair for pair in self._masks.items() if not any(pair[0] in key for key in self._keys)]
        self._longest_first = sorted(masks, key=lambda pair: -len(pair[0]))

    def hide(self, data: bytes) -> bytes:
        """Lengths stay as they were, so MessagePack and JSON stay valid."""
        for secret, mask in self._longest_first:
            data = data.replace(secret, mask)
        return data

    def hide_in_settings(self, text: str) -> str:
        """Hide, and learn, the secrets in a TOML file or a `key=value`. Lines keep their numbers."""
        if (settings := _parsed(text)) is not None:
            self.learn(settings)
            text = _hide_in_toml(text, list(_find(settings)))
        elif override := _OVERRIDE.fullmatch(text):
            table: Any = override[2]
            for key in reversed(override[1].split(".")):
                table = {key: table}
            self.learn(table)
            text = f"{override[1]}={next((mask for _, mask in _find(table)), override[2])}"
        else:
            text = _hide_by_eye(text)
        return self.hide(_bytes(text)).decode(errors="surrogatepass")

    def _add(self, secret: str, mask: str) -> None:
        if len(_bytes(secret)) >= SHORTEST:
            self._masks[_bytes(secret)] = _bytes(mask)
            for escaped in {json.dumps(secret)[1:-1], json.dumps(secret, ensure_ascii=False)[1:-1]} - {secret}:
                self._masks[_bytes(escaped)] = _bytes(_crosses(escaped))


def masked(value: object, path: tuple[str, ...]) -> object:
    """The value of the setting at `path`, with its secrets hidden, however short."""
    if isinstance(value, Mapping):
        return {key: masked(each, (*path, str(key))) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [masked(each, path) for each in value]
    return next((mask for _, mask in _find(value, path)), value)


def is_secret(value: object, path: tuple[str, ...]) -> bool:
    """Whether the setting at `path` holds a secret, or would once it was filled in."""
    example = "text" if isinstance(value, str | list | dict) else 0 if type(value) is int else None
    return any(_find([value, example], path))


def _find(value: object, path: tuple[str, ...] = ()) -> Iterator[Found]:
    if isinstance(value, Mapping):
        for key, each in value.items():
            yield from _find(each, (*path, str(key)))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _find(each, path)
    elif isinstance(value, str | int) and not isinstance(value, bool):
        keys = path[1:] or path  # the first is an id, and a mod may well be called "webhook"
        password = any("password" in key.lower() for key in keys)
        mask: str | int
        if path[:2] in _PASSWORD_TABLES:
            mask = _crosses(str(value)).replace("x", path[-1][0] if re.match("[a-z]", path[-1]) else "x")
        elif isinstance(value, int):  # max_tokens = 5 is no secret
            mask = int("1" * len(str(value))) if password else value
        elif (password or any(map(SECRET_KEY.search, keys))) and not _URL.fullmatch(value):
            mask = _crosses(value)
        else:
            mask = _hide_in_urls(value)
        if mask != value:
            yield value, mask


def _keys_in(value: object) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, each in value.items():
            yield str(key)
            yield from _keys_in(each)


def _hide_in_toml(text: str, found: list[Found]) -> str:
    """A value is replaced only where that leaves fewer secrets: `side = "red"` stays, though a password is "red"."""
    masks, left = dict(found), len(found)
    for token in reversed(list(_TOKEN.finditer(text))):
        before, after = text[: token.start()], text[token.end() :]
        if token[0].startswith("#"):
            text = before + _hide_by_eye(token[0]) + after
        elif left and (value := (_parsed(f"v = {token[0]}") or {}).get("v")) in masks:
            mask, breaks = json.dumps(masks[value], ensure_ascii=False), token[0].count("\n")
            mask = '"""' + "\\\n" * breaks + mask[1:-1] + '"""' if breaks else mask
            settings = _parsed(before + mask + after)
            if settings is not None and (now := len(list(_find(settings)))) < left:
                text, left = before + mask + after, now
    return text


def _hide_by_eye(text: str) -> str:
    """For comments and broken files, which cannot be parsed. A broken file stays broken in the same way."""

    def hide(line: re.Match[str]) -> str:
        if not SECRET_KEY.search(line[1]):
            return line[1] + line[2] + _ASSIGNMENT.sub(hide, line[3]) if line[3].count("=") < 50 else line[0]
        return line[1] + line[2] + re.sub(r"""[^\s"'=,\[\]{}]""", "x", line[3])

    return _ASSIGNMENT.sub(hide, re.sub(r"""[^\s"']+""", lambda word: _hide_in_urls(word[0]), text))


def _hide_in_urls(text: str) -> str:
    """The scheme and host stay, since a request is allowed and matched by them."""

    def hide(url: re.Match[str]) -> str:
        user = "" if url[2] is None else ":".join(map(_crosses, url[2].split(":"))) + "@"
        return f"{url[1]}{user}{url[3]}{url[4]}{_crosses(url[5])}{url[6]}{_crosses(url[7])}"

    return _URL.sub(hide, text)


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomli.loads(text)
    except (ValueError, RecursionError):
        return None


def _crosses(text: str) -> str:
    return "x" * len(_bytes(text))


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
