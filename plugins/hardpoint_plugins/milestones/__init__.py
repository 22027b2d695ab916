"""Milestone tables. Other plugins and mods import only what is named here."""

from hardpoint_plugins.milestones.explaining.graph import StoryGraph
from hardpoint_plugins.milestones.explaining.why import in_lines
from hardpoint_plugins.milestones.records import (
    Actions,
    Condition,
    Correction,
    Entry,
    Milestone,
    MilestoneReached,
    MissionEnded,
    Pose,
    WhyPart,
)
from hardpoint_plugins.milestones.service import Milestones, still_waiting

__all__ = [
    "Actions",
    "Condition",
    "Correction",
    "Entry",
    "Milestone",
    "MilestoneReached",
    "Milestones",
    "MissionEnded",
    "Pose",
    "StoryGraph",
    "WhyPart",
    "in_lines",
    "still_waiting",
]
