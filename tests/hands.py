"""The three ways to work a page, each on a desktop and on a phone's screen."""

import pytest

from browser import DESK, PHONE

MOST_TABS = 150
EVERY_HAND = pytest.mark.parametrize(
    "way", [f"{tool} {screen}" for tool in ("mouse", "touch", "keyboard") for screen in ("desk", "phone")]
)


class Hand:
    """The admin's page, worked in one way alone."""

    def __init__(self, console, way):
        self.tool, screen = way.split()
        self.is_phone = screen == "phone"
        self.page = console.admin(**(PHONE if self.is_phone else DESK) | {"has_touch": self.tool == "touch"})

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=isinstance(name, str))

    def press(self, target):
        """A button's name, or any locator."""
        target = self.button(target) if isinstance(target, str) else target
        if self.tool == "keyboard":
            self.tab_to(target)
            self.page.keyboard.press("Enter")
        else:
            target.tap() if self.tool == "touch" else target.click()

    def type(self, label, text):
        field = self.page.get_by_label(label, exact=True)
        self.tab_to(field) if self.tool == "keyboard" else self.press(field)
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)

    def tab_to(self, target):
        target.wait_for()
        for _ in range(MOST_TABS):
            if target.evaluate("(element) => element === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"the Tab key does not reach {target}")

    def go(self, section, tab=None):
        if self.is_phone or section in ("Map", "Story"):
            self.press(self.page.get_by_role("navigation").get_by_role("button", name=section))
        if tab:
            self.press(self.page.get_by_role("tab", name=tab))

    def answer(self, name):
        self.press(self.button(name, self.page.get_by_role("dialog")))
