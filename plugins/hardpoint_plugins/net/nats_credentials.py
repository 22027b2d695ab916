"""Signing in to NATS with a `.creds` file. nats-py would use nkeys for it, which has no wheel."""

import base64
import re
from pathlib import Path
from typing import Any

from nacl.signing import SigningKey


def signing_in_with(file: Path) -> dict[str, Any]:
    """The client's options. The file is read again for each connection, since it may have been renewed."""
    _read(file)
    return {
        "user_jwt_cb": lambda: _read(file)[0],
        "signature_cb": lambda nonce: base64.b64encode(_read(file)[1].sign(nonce.encode()).signature),
    }


def _read(file: Path) -> tuple[bytes, SigningKey]:
    text = file.read_bytes()
    token, seed = re.search(rb"USER JWT-+\s+([\w.-]+)", text), re.search(rb"NKEY SEED-+\s+(S[A-Z2-7]{57})", text)
    if not (token and seed):
        raise ValueError("it lacks a user's JWT or NKEY seed")
    return token[1], SigningKey(base64.b32decode(seed[1] + b"======")[2:34])  # between a prefix and a checksum
