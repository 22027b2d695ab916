"""The story's graph as the server gives it."""

from web import Console

ENTRIES = [
    {"name": "Start", "at": 0, "set_flag": "truce"},
    {"name": 'A "raid" <b>\\N', "when": {"all": [{"after": "Start", "seconds": 900}, {"none": [{"flag": "truce"}]}]}},
    {"name": "War", "when": {"none": [{"flag": "truce"}], "for_seconds": 900}, "outcome": "lost"},
    {"name": "Alone", "at": 3600},
]


def test_linked_milestones_are_placed_apart_with_arrows_that_end_at_them(rig):
    status, graph = Console(rig, [], {"milestones.entries": ENTRIES}).http("/api/story/graph")
    boxes = {node["name"]: node.get("box") for node in graph["nodes"]}
    assert (status, boxes.pop("Alone"), len({tuple(box) for box in boxes.values()})) == (200, None, 3)
    hinders = {graph["nodes"][link["effect"]]["name"]: link["hinders"] for link in graph["links"]}
    assert hinders == {ENTRIES[1]["name"]: False, "War": True}
    for link in graph["links"]:
        (x, y), (left, top, width, height) = link["points"][-1], graph["nodes"][link["effect"]]["box"]
        assert (left - 3 < x < left + width + 3, top - 3 < y < top + height + 3) == (True, True)
