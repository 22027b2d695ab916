"""What the pages for server admins, and those on games and formats, need in order to run."""

from manual.reader import Page

PAGES = {
    "guide-server-admins.md": Page(slow=True),
}
PENDING = [
    "another-machine",
    "bridge-protocol",
    "console",
    "console-api",
    "console-health",
    "console-map",
    "dcs",
    "dcs-link",
    "dcs-simulation",
    "installing",
    "journal-format",
    "limits",
    "luanti",
    "peers",
    "restarts",
    "secrets",
    "state-format",
    "tacview",
]
