"""Heights and sight lines over a grid, compiled by Numba when this file is imported.

The ground is bilinear within each cell, and a line is tested against it exactly. Clear stretches are
skipped with a pyramid: an entry of level L holds the highest ground that a step of 2^L cells can cross.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from hardpoint_plugins.world.terrain import GRAZE

Heights = NDArray[np.float32]
Floats = NDArray[np.float64]
Levels = NDArray[np.int64]
F = TypeVar("F", bound=Callable[..., Any])

_GRID = "f4[:, ::1], f8[::1]"
_PYRAMID = f"{_GRID}, f4[::1], i8[:, ::1]"


def _compiled(signature: str | None = None, **options: Any) -> Callable[[F], F]:
    """With a signature, a function is compiled now and never again, so never inside a frame."""

    def compile(function: F) -> F:
        jit: Any = numba.njit
        arguments = [signature] if signature else []
        try:
            return cast(F, jit(*arguments, cache=True, error_model="numpy", **options)(function))
        except RuntimeError:  # there is nowhere to write the cache
            return cast(F, jit(*arguments, error_model="numpy", **options)(function))

    return compile


def build_pyramid(heights: Heights) -> tuple[Heights, Levels]:
    """Every level in one array, and for each level its offset and its width."""
    blocks, arrays, levels, offset = _with_neighbours(heights), [], [], 0
    while True:
        arrays.append(_with_neighbours(blocks).ravel())
        levels.append((offset, blocks.shape[1]))
        offset += blocks.size
        if blocks.size == 1:
            return np.concatenate(arrays), np.array(levels, dtype=np.int64)
        blocks = np.ascontiguousarray(_with_neighbours(blocks)[::2, ::2])


def _with_neighbours(grid: Heights) -> Heights:
    """The highest of each entry and those north, east and north-east of it."""
    padded = np.pad(grid, ((0, 1), (0, 1)), mode="edge")
    rows = np.maximum(padded[:-1], padded[1:])
    return cast(Heights, np.maximum(rows[:, :-1], rows[:, 1:]))


@_compiled(inline="always")
def _ground(heights: Heights, u: float, v: float) -> float:
    row, column = min(int(u), heights.shape[0] - 2), min(int(v), heights.shape[1] - 2)
    north, east = u - row, v - column
    near = heights[row, column] * (1 - east) + heights[row, column + 1] * east
    far = heights[row + 1, column] * (1 - east) + heights[row + 1, column + 1] * east
    return float(near + (far - near) * north)


@_compiled(f"f8({_GRID}, f8, f8)")
def height(heights: Heights, frame: Floats, x: float, z: float) -> float:
    """`frame` is the grid's south-west corner, then its cells per metre northward and eastward."""
    u, v = (x - frame[0]) * frame[2], (z - frame[1]) * frame[3]
    if 0 <= u <= heights.shape[0] - 1 and 0 <= v <= heights.shape[1] - 1:
        return _ground(heights, u, v)
    return 0.0


@_compiled(f"f8[::1]({_GRID}, f8[:, ::1])", nogil=True)
def height_all(heights: Heights, frame: Floats, points: Floats) -> Floats:
    found = np.empty(len(points))
    for index in range(len(points)):
        found[index] = height(heights, frame, points[index, 0], points[index, 1])
    return found


@_compiled(inline="always")
def _dips_into_cell(heights: Heights, u: float, v: float, y: float, du: float, dv: float, dy: float) -> bool:
    """For a stretch within one cell, where the clearance is a parabola."""
    row = max(0, min(int(u + du / 2), heights.shape[0] - 2))
    column = max(0, min(int(v + dv / 2), heights.shape[1] - 2))
    base = float(heights[row, column])
    northward, eastward = heights[row + 1, column] - base, heights[row, column + 1] - base
    twist = heights[row + 1, column + 1] - base - northward - eastward
    u, v = u - row, v - column
    c = y - (base + northward * u + eastward * v + twist * u * v)
    b = dy - (northward * du + eastward * dv + twist * (u * dv + v * du))
    a = -twist * du * dv
    return bool(c < 0 or a + b + c < 0 or (0 < -b < 2 * a and b * b > 4 * a * c))


@_compiled(inline="always")
def _crossing(start: float, step: float) -> float:
    """How far along a step of at most one cell it meets a grid line; 1 if it does not."""
    line = math.floor(max(start, start + step))
    return (line - start) / step if line > min(start, start + step) else 1.0


@_compiled(inline="always")
def _dips(heights: Heights, u: float, v: float, y: float, du: float, dv: float, dy: float) -> bool:
    first, second = _crossing(u, du), _crossing(v, dv)
    done = 0.0
    for end in (min(first, second), max(first, second), 1.0):
        part = end - done
        if part > 0 and _dips_into_cell(
            heights, u + du * done, v + dv * done, y + dy * done, du * part, dv * part, dy * part
        ):
            return True
        done = end
    return False


@_compiled(inline="always")
def _clip(start: float, step: float, last: float, enter: float, leave: float) -> tuple[float, float]:
    if 0 <= start <= last and 0 <= start + step <= last:
        return enter, leave
    if step == 0:
        return 1.0, 0.0
    near, far = -start / step, (last - start) / step
    return max(enter, min(near, far)), min(leave, max(near, far))


@_compiled(inline="always")
def _clear(
    heights: Heights, frame: Floats, pyramid: Heights, levels: Levels,
    ax: float, ay: float, az: float, bx: float, by: float, bz: float,
) -> bool:  # fmt: skip
    # Always from the same end, so that rounding cannot make the answer depend on who looks at whom.
    if (by, bx, bz) < (ay, ax, az):
        ax, ay, az, bx, by, bz = bx, by, bz, ax, ay, az
    u, v, y = (ax - frame[0]) * frame[2], (az - frame[1]) * frame[3], ay + GRAZE
    du, dv, dy = (bx - ax) * frame[2], (bz - az) * frame[3], by - ay
    enter, leave = _clip(u, du, heights.shape[0] - 1.0, 0.0, 1.0)
    enter, leave = _clip(v, dv, heights.shape[1] - 1.0, enter, leave)
    if enter > leave:
        return bool(y >= 0)
    if (enter > 0 and y < 0) or (leave < 1 and y + dy * leave < 0):
        return False

    # From here on a step of 1 is one cell along the longer axis, and the line never descends.
    cells = max(abs(du), abs(dv), 1e-9)
    done, end = enter * cells, leave * cells
    du, dv, dy = du / cells, dv / cells, dy / cells
    top, level, missed = len(levels) - 1, 0, False
    while level < top and (16 << level) < end - done:
        level += 1
    while True:
        step = min(float(1 << level), end - done)
        here_u, here_v, here_y = u + du * done, v + dv * done, y + dy * done
        row = max(0, int(min(here_u, here_u + du * step))) >> level
        column = max(0, int(min(here_v, here_v + dv * step))) >> level
        if here_y >= pyramid[levels[level, 0] + row * levels[level, 1] + column]:
            # Straight after a miss, a longer step would most likely miss again.
            level, missed = level if missed else min(level + 1, top), False
        elif level > 0:
            # One look at the far end settles most blocked lines long before the search would reach them.
            if here_y + dy * step < _ground(heights, max(0.0, here_u + du * step), max(0.0, here_v + dv * step)):
                return False
            level, missed = level - 1, True
            continue
        elif _dips(heights, here_u, here_v, here_y, du * step, dv * step, dy * step):
            return False
        if step >= end - done:
            return True
        done += step


@_compiled(f"b1({_PYRAMID}, f8, f8, f8, f8, f8, f8)")
def visible(
    heights: Heights, frame: Floats, pyramid: Heights, levels: Levels,
    ax: float, ay: float, az: float, bx: float, by: float, bz: float,
) -> bool:  # fmt: skip
    return _clear(heights, frame, pyramid, levels, ax, ay, az, bx, by, bz)


@_compiled(f"b1[::1]({_PYRAMID}, f8[:, ::1])", nogil=True)
def visible_all(heights: Heights, frame: Floats, pyramid: Heights, levels: Levels, rays: Floats) -> NDArray[np.bool_]:
    clear = np.empty(len(rays), dtype=np.bool_)
    for i in range(len(rays)):
        clear[i] = _clear(
            heights, frame, pyramid, levels, rays[i, 0], rays[i, 1], rays[i, 2], rays[i, 3], rays[i, 4], rays[i, 5]
        )
    return clear
