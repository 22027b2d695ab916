"""Where what is learnt of DCS is kept between runs."""

import os
from pathlib import Path

import click


def cache_folder() -> Path:
    return Path(os.environ.get("HARDPOINT_CACHE_DIR") or click.get_app_dir("hardpoint"))
