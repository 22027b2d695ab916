"""A bridge in Python, written from the protocol's page, which knows nothing of any game."""

import hmac
import http.client
import json
from concurrent.futures import ThreadPoolExecutor, wait

SECRET = "a secret for tests"
CALLS = ["spawn", "activate", "move", "route", "steer", "remove", "destroy", "damage", "explode"]


def signed(speaker, text, secret=SECRET):
    return hmac.new(f"{speaker}:{secret}".encode(), text, "sha1").hexdigest().encode() + b"\n" + text


def unit(name, type="walker", **more):
    return {"is": "unit", "name": name, "type": type, "at": [10, 0, 10], "heading": 0} | more


def player(name):
    return unit(name, player=name)


class Bridge:
    def __init__(self, rig, port):
        self.rig, self.port, self.round, self.number, self.link, self.time = rig, port, "first", 0, "", 0
        self.host, self.accepts = "127.0.0.1", CALLS

    def post(self, body):
        def send():
            connection = http.client.HTTPConnection(self.host, self.port, timeout=10)
            try:
                connection.request("POST", "/bridge", body)
                response = connection.getresponse()
                return response.status, response.read()
            finally:
                connection.close()

        with ThreadPoolExecutor(1) as thread:
            sent = thread.submit(send)
            while not sent.done():
                self.rig.host.step(1 / self.rig.host.tick_rate)
                wait([sent], 0.005)
        self.rig.host.step(1 / self.rig.host.tick_rate)
        return sent.result()

    def body(self, *facts, secret=SECRET, **keys):
        request = {
            "protocol": 1.0,
            "round": self.round,
            "number": float(self.number),
            "link": self.link,
            "time": self.time,
            "accepts": self.accepts,
            "facts": facts or None,
        }
        return signed("game", json.dumps(request | keys).encode(), secret)

    def call(self, *facts):
        status, body = self.post(request := self.body(*facts))
        for _ in range(10):
            if status == 503:  # the host is busy, and the protocol says to ask again
                status, body = self.post(request)
        text = body.partition(b"\n")[2]
        assert (status, body) == (200, signed("host", text))
        self.number += 1
        return json.loads(text)["commands"]

    def begin(self, *units):
        begin, *more = self.call()
        self.link = begin["link"]
        return [begin, *more, *self.call(*units, {"is": "swept"}), *self.call()]


def only(do, commands):
    return [each for each in commands if each["do"] == do]
