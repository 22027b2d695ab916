"""Milestone tables. Other plugins and mods import only what is named here."""

from hardpoint_plugins.milestones.records import Condition, Correction, Entry, Milestone, MilestoneReached, Pose
from hardpoint_plugins.milestones.service import Milestones

__all__ = ["Condition", "Correction", "Entry", "Milestone", "MilestoneReached", "Milestones", "Pose"]
