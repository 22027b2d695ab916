"""How answers are kept in a journal: without the headers that would let its reader in."""

import re
from typing import Any

import msgspec

from hardpoint_plugins.http.records import HttpAnswer

_SECRET_HEADER = re.compile(r"cookie|auth|token|secret|password|session|signature|credential|key\b")
_LINK_HEADERS = ("location", "content-location", "link", "refresh")
_ORIGIN = re.compile(r"<?https?://[^/?#@\s]+/")


class AnswerCodec:
    def pack(self, items: list[HttpAnswer]) -> object:
        return [(each.key, msgspec.structs.replace(each.response, headers=_hidden(each))) for each in items]

    def unpack(self, packed: Any) -> list[HttpAnswer]:
        return [msgspec.convert({"key": key, "response": response}, HttpAnswer) for key, response in packed]


def _hidden(answer: HttpAnswer) -> dict[str, str]:
    headers = dict(answer.response.headers)
    for name, value in headers.items():
        if name in _LINK_HEADERS or _SECRET_HEADER.search(name):
            kept = origin[0] if name in _LINK_HEADERS and (origin := _ORIGIN.match(value)) else ""
            headers[name] = kept.ljust(len(value.encode()), "x")
    return headers
