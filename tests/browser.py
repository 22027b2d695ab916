"""A real `hardpoint run`, and its console's page in headless Chromium."""

import os
import re
import shutil
from contextlib import contextmanager

import urllib3
from playwright.sync_api import expect, sync_playwright

from support import Process, hardpoint, skip_without, wait_for

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]

DESK = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}
NOTE_DRAWN_TEXT = """
window.drawn = new Set();
const fillText = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
  drawn.add(text);
  fillText.call(this, text, ...place);
};
"""

expect.set_options(timeout=20_000)


class Console:
    """One running host, and the pages opened on it."""

    def __init__(self, browser, rig, process):
        self.rig, self.process = rig, process
        self.link = wait_for(
            lambda: re.search(r"http://127\.0\.0\.1:\d+/#token=\S+(?=\s)", process.output()), seconds=90
        )[0]
        self.address = self.link.partition("#")[0]
        self.problems = []
        self._browser = browser

    def open(self, address, **options):
        page = self._browser.new_page(**options)
        page.on("console", lambda message: message.type == "error" and self.problems.append(message.text))
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.goto(address)
        return page

    def admin(self, **options):
        return self.open(self.link, **options)

    def forget_breaks(self):
        """The browser logs each try to connect while the server starts again."""
        self.problems[:] = [
            each
            for each in self.problems
            if not re.search("ERR_CONNECTION_|ERR_EMPTY_RESPONSE|WebSocket connection", each)
        ]

    def ctl(self, *arguments):
        return hardpoint("ctl", "--url", self.link, *arguments)

    def api(self, route, body=None):
        """The status and the reply."""
        headers = {"Authorization": f"Bearer {self.link.partition('#token=')[2]}"}
        reply = urllib3.request(
            "GET" if body is None else "POST", f"{self.address}api/{route}", json=body, headers=headers, timeout=40
        )
        return reply.status, reply.json()

    def lua(self, mod, code):
        status, reply = self.api(f"mods/{mod}/eval", {"code": code})
        assert status == 200, reply
        return reply["result"]

    def controller(self, name="Magic", password="sky", side="blue", **options):
        page = self.open(self.address, **options)
        page.locator("#sign-in-side").select_option(side)
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Sign in").click()
        return page


@contextmanager
def chromium():
    program = skip_without(shutil.which("chromium"), "install chromium to test the page")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@contextmanager
def served(browser, rig, runs, *arguments):
    environment = {**os.environ, "HARDPOINT_RUN_DIR": str(runs)}
    with Process(runs, rig.folder, "--set", "console.port=0", *arguments, env=environment) as process:
        yield Console(browser, rig, process)


def contact(page, name):
    return page.locator("#contacts").get_by_role("button", name=name)


def say(page, text):
    page.get_by_label("Message").fill(text)
    page.get_by_role("button", name="Send", exact=True).click()


def overlap(one, other):
    """Whether two bounding boxes do."""
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in (("x", "width"), ("y", "height"))
    )
