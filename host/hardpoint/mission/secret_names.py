"""How sure a setting's name makes it that its value is a secret."""

import enum
import re
from functools import lru_cache

from hardpoint.core.errors import SECRET_KEY
from hardpoint.core.secrets import SHORTEST_WITHIN

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PASSWORD = re.compile(r"password|passwd|passphrase|pwd", re.IGNORECASE)
_CREDENTIAL = re.compile(
    r"(authorization|credential|(api|access|secret|private) ?key)|(secret|token|webhook|\bauth|cookie)s?( ur[il])?$"
)
_ABOUT_ONE = re.compile(
    r" (attempts|tries|length|count|limit|timeout|interval|delay|seconds|events|message|text|prompt|format|template"
    r"|title|label)$"
)
"""As `password_attempts` and `webhook_events`."""
_ORDINARY_WORD = re.compile(r"([A-Z]?[a-z]{1,12}|([A-Z][a-z]{1,12}){1,3}|[A-Z]{1,4})\d{0,2}|\d{1,3}")


class Secrecy(enum.IntEnum):
    NONE = 0
    UNLESS_WORDS = 1
    """As `key_unit`. A key that opens something is never ordinary words."""
    UNLESS_KNOWN = 2
    """As `db_pass` and `secret_zone`. The value is no secret if the mission spells it out elsewhere."""
    ALWAYS = 3


@lru_cache(maxsize=1024)  # a large mission asks about the same few keys for every unit
def secrecy_of(name: str) -> Secrecy:
    words = " ".join(_WORDS.findall(name)).lower()
    if _ABOUT_ONE.search(words):
        return Secrecy.UNLESS_WORDS if SECRET_KEY.search(name) else Secrecy.NONE
    if is_password(name) or _CREDENTIAL.search(words):
        return Secrecy.ALWAYS
    if re.search(r"secret|token|webhook|cookie|\b(pass|auth)\b", words):
        return Secrecy.UNLESS_KNOWN
    return Secrecy.UNLESS_WORDS if SECRET_KEY.search(name) else Secrecy.NONE


def is_password(name: str) -> bool:
    return bool(_PASSWORD.search(name))


def hides_number(name: str, number: int) -> bool:
    """Any number can be a password, and a long one a key. `max_tokens = 500000` is a count."""
    secrecy = secrecy_of(name)
    is_long = len(str(number)) >= SHORTEST_WITHIN and not name.endswith("tokens")
    return (secrecy is Secrecy.ALWAYS and is_password(name)) or (secrecy >= Secrecy.UNLESS_KNOWN and is_long)


def is_ordinary_words(text: str) -> bool:
    """A sentence may have punctuation, and places to fill in."""
    words = re.split(r"[\s_./,:;!?%{}()'-]+" if " " in text else r"[_./-]+", text)
    return all(_ORDINARY_WORD.fullmatch(word) or not word.isascii() for word in words if word)
