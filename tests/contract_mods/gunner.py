"""Plays the player's part in the bridge mission."""

from hardpoint import hookimpl

BLAME = {"by": "Scout", "weapon": "TOW"}


@hookimpl
def on_milestone_reached(hp, event):
    if event.name == "Contact":
        hp.use("world").destroy("Guard 1", BLAME)


@hookimpl
def on_unit_destroyed(hp, event):
    if event.unit == "Guard 1":
        hp.use("world").destroy("Guard 2", BLAME)


@hookimpl
def on_zone_entered(hp, event):
    if event.unit == "Relief 1":
        hp.use("world").destroy("Hind", BLAME)
