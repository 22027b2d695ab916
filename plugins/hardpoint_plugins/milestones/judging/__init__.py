"""Finds the milestones whose conditions hold."""
