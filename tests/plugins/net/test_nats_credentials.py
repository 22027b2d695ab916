"""A `.creds` file, against a real NATS server with an operator."""

import base64
import binascii
import json

import pytest
from nacl.signing import SigningKey

from hardpoint import MissionError
from peers import NatsServer

pytestmark = pytest.mark.slow


def nkey(prefix, key):
    data = bytes(prefix) + bytes(key)
    return base64.b32encode(data + binascii.crc_hqx(data, 0).to_bytes(2, "little")).decode().rstrip("=")


def public(letter, key):
    return nkey([(ord(letter) - ord("A")) << 3], key.verify_key)


def jwt(signer, issuer, subject, **claims):
    def encoded(data):
        return base64.urlsafe_b64encode(data).decode().rstrip("=")

    parts = {"typ": "JWT", "alg": "ed25519-nkey"}, {"iss": issuer, "sub": subject, "nats": claims | {"version": 2}}
    text = ".".join(encoded(json.dumps(part).encode()) for part in parts)
    return f"{text}.{encoded(signer.sign(text.encode()).signature)}"


def test_it_signs_in(rig):
    keys = operator, account, user = [SigningKey.generate() for _ in range(3)]
    o, a, u = map(public, "OAU", keys)
    unlimited = {"subs": -1, "data": -1, "payload": -1}
    account_token = jwt(operator, o, a, type="account", limits=unlimited | {"conn": -1})
    configuration = f'operator: "{jwt(operator, o, o, type="operator")}"\nresolver: MEMORY\n'
    configuration += f'resolver_preload: {{ {a}: "{account_token}" }}'
    blocks = {"NATS USER JWT": jwt(account, a, u, type="user", **unlimited), "USER NKEY SEED": nkey([0x95, 0], user)}
    rig.write("me.creds", "".join(f"-----BEGIN {n}-----\r\n{v}\r\n------END {n}------\r\n" for n, v in blocks.items()))
    with NatsServer("-c", rig.write("nats.conf", configuration)) as server:
        rig.open(settings={"net.url": server.url, "net.credentials": "me.creds"})
        rig.until(lambda: any("connected to" in line for line in rig.logs()))
        rig.host.close()


def test_another_sort_of_file_is_named(rig):
    rig.write("me.creds", "hello")
    with pytest.raises(MissionError, match=r"lacks a user's JWT or NKEY seed\); give a \.creds file"):
        rig.open(settings={"net.url": "nats://127.0.0.1:1", "net.credentials": "me.creds"})
