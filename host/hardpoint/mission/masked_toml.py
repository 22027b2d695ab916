"""Hides the secrets in the text of a TOML file. Lines keep their numbers."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any

from hardpoint.mission.secret_names import secrecy_of
from hardpoint.mission.toml_file import table_or_none

Scalar = str | int
URL = re.compile(r"([A-Za-z][\w+.-]{0,30}://)(?:([^/?#\s]*)@)?([^/?#\s]*)(/?)(\S*)")
_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*\''''
_TOKEN = re.compile(rf"#[^\n]*|{_STRING}|[\w+-]+", re.DOTALL)
_ASSIGNMENT = re.compile(r"""(?<![\w.-])([\w.-]+)(["']?[ \t]*=[ \t]*)([^\r\n]+)""")


def masked_toml(text: str, secrets_in: Callable[[dict[str, Any]], Iterable[tuple[Scalar, Scalar]]]) -> str:
    """`secrets_in(table)` gives each secret with its stand-in.

    A value is replaced only where that leaves fewer secrets: `side = "red"` stays, though a password is "red".
    """

    def found_in(text: str) -> list[tuple[Scalar, Scalar]] | None:
        data = table_or_none(text)
        return None if data is None else list(secrets_in(data))

    if (found := found_in(text)) is None:
        return _hide_by_eye(text)
    stand_ins, left = dict(found), len(found)
    for token in reversed(list(_TOKEN.finditer(text))):
        before, after = text[: token.start()], text[token.end() :]
        if token[0].startswith("#"):
            text = before + _hide_by_eye(token[0]) + after
        elif left and (value := (table_or_none(f"v = {token[0]}") or {}).get("v")) in stand_ins:
            mask, breaks = json.dumps(stand_ins[value], ensure_ascii=False), token[0].count("\n")
            mask = '"""' + "\\\n" * breaks + mask[1:-1] + '"""' if breaks else mask
            found = found_in(before + mask + after)
            if found is not None and (now := sum(each in stand_ins for each, _ in found)) < left:
                text, left = before + mask + after, now
    return text


def _hide_by_eye(text: str) -> str:
    """For comments and broken files, which cannot be parsed. A broken file stays broken in the same way."""

    def hide(line: re.Match[str]) -> str:
        if not secrecy_of(line[1]):
            return line[1] + line[2] + _ASSIGNMENT.sub(hide, line[3]) if line[3].count("=") < 50 else line[0]
        return line[1] + line[2] + re.sub(r"""[^\s"'=,\[\]{}]""", "x", line[3])

    def hide_url(url: re.Match[str]) -> str:
        return f"{url[1]}{'x' * len(url[2]) + '@' if url[2] else ''}{url[3]}{url[4]}{'x' * len(url[5])}"

    return _ASSIGNMENT.sub(hide, re.sub(r"""[^\s"']+""", lambda word: URL.sub(hide_url, word[0]), text))
