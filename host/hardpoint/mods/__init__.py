"""Mods as files on disk, and their life from first save to last."""
