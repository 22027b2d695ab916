"""The journal: all that entered a run, in one file that replays it."""
