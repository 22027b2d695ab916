"""Has Graphviz place the story's boxes and arrows. It runs as a program of its own, which can be cut off."""

import asyncio
import json
import sys
from typing import Any

from hardpoint_plugins.console.refusal import Refusal

LAYOUT_SECONDS = 20
MOST_LINKS = 1_000
SIZES = {"milestone": (184, 62), "shared": (140, 26)}
"""In pixels, which Graphviz calls points."""
SCREEN_SHAPE = 1.4
"""Width over height."""


async def laid_out(graph: dict[str, Any]) -> dict[str, Any]:
    """Gives each linked node a `box`, each link its `points`, and the whole a `width` and a `height`."""
    if not 0 < len(graph["links"]) <= MOST_LINKS:
        return graph | {"links": [], "links_left_out": len(graph["links"]), "width": 0, "height": 0}
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe)
    try:
        placed, _ = await asyncio.wait_for(process.communicate(json.dumps(graph).encode()), LAYOUT_SECONDS)
    except TimeoutError:
        process.kill()
        placed = b""
    if await process.wait():
        raise Refusal(500, "Graphviz could not lay this story out.")
    return dict(json.loads(placed), links_left_out=0)


def _placed(graph: dict[str, Any], direction: str) -> dict[str, Any]:
    """Graphviz is given numbers and sizes alone, so no name can mean anything to it."""
    import pygraphviz

    nodes, links = graph["nodes"], graph["links"]
    drawing = pygraphviz.AGraph(directed=True, rankdir=direction, nodesep=0.2, ranksep=0.5, nslimit=20)
    order = -1 if direction == "LR" else 1  # sideways, it fills the page from the foot
    for index in sorted({link[end] for link in links for end in ("cause", "effect")})[::order]:
        width, height = SIZES[nodes[index]["kind"]]
        drawing.add_node(index, shape="box", label="", fixedsize="true", width=width / 72, height=height / 72)
    for link in links[::order]:
        drawing.add_edge(link["cause"], link["effect"])
    drawing.layout("dot")
    left, bottom, right, top = map(float, drawing.graph_attr["bb"].split(","))

    def point(text: str) -> list[float]:
        x, y = map(float, text.removeprefix("e,").split(","))
        return [round(x - left, 1), round(top - y, 1)]

    def with_box(index: int, node: dict[str, Any]) -> dict[str, Any]:
        if not drawing.has_node(index):
            return node
        (x, y), (width, height) = point(drawing.get_node(index).attr["pos"]), SIZES[node["kind"]]
        return node | {"box": [x - width / 2, y - height / 2, width, height]}

    def with_points(link: dict[str, Any]) -> dict[str, Any]:
        tip, *curve = map(point, drawing.get_edge(link["cause"], link["effect"]).attr["pos"].split())
        return link | {"points": [*curve, tip]}

    placed = {"nodes": [with_box(*each) for each in enumerate(nodes)], "links": list(map(with_points, links))}
    return graph | placed | {"width": right - left, "height": top - bottom}


if __name__ == "__main__":
    given = json.load(sys.stdin)
    # A long story fits better downwards, and one with many branches sideways.
    both = (_placed(given, direction) for direction in ("TB", "LR"))
    json.dump(min(both, key=lambda each: max(each["width"], each["height"] * SCREEN_SHAPE)), sys.stdout)
