"""What the README and the pages for mod authors and mission scripters need in order to run."""

from manual.reader import Page
from support import unit


def counts_a_laser(reader):
    game = reader.play()
    game.spawn(unit("Truck", x=10))
    assert game.state("counter") == {"seen": 1}


def allow_the_webhook(reader):
    reader.write("mission.custom.toml", '[http.allow]\nherald = ["chat.example"]')


PAGES = {
    "README.md": Page(after={"# mods/counter.py": counts_a_laser}, slow=True),
    "guide-mod-authors.md": Page(after={"# mods/herald/mod.toml": allow_the_webhook}, slow=True),
    "guide-game-mode.md": Page(slow=True),
    "guide-mission-scripters.md": Page(slow=True),
}
PENDING = [
    "background",
    "debugging",
    "declared",
    "designations",
    "http",
    "journal",
    "linking-a-game",
    "milestones",
    "missions",
    "mods",
    "players",
    "plugins",
    "recon",
    "state",
    "testing",
    "ui",
    "world",
]
