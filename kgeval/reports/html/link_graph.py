"""Lay out a wiki's links: pages on a circle, in order of path, so that a folder's pages sit together."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from kgeval.model.wiki import AssessedPage

# Every node is labelled, so the circle grows with their number, and a larger wiki is drawn in part.
_MOST_NODES = 180
# In pixels.
_LABEL_HEIGHT = 14
_LETTER_WIDTH = 7.5
_SMALLEST_RADIUS = 50


class Node(NamedTuple):
    name: str
    # "page", "orphan", or "red" for a name that no page has.
    kind: str

    @property
    def label(self) -> str:
        """Its name without its folder, and with the middle of a long one left out."""
        stem = self.name.rpartition("/")[2]
        return stem if len(stem) <= 22 else f"{stem[:7]}…{stem[-14:]}"


class PlacedNode(NamedTuple):
    node: Node
    angle: float
    x: float
    y: float
    size: float


class Drawing(NamedTuple):
    nodes: list[PlacedNode]
    edges: list[tuple[PlacedNode, PlacedNode]]
    # From the centre to an edge of the picture.
    reach: int
    left_out: int


def draw_links(pages: Sequence[AssessedPage], orphan_paths: Collection[str | None]) -> Drawing:
    nodes = {each.node: Node(each.page.slug, "orphan" if each.page.path in orphan_paths else "page") for each in pages}
    links = {
        (nodes[page.node], nodes[target] if target else Node(name, "red"))
        for page in pages
        for _, name, target in page.links
        if target != page.node
    }
    inbound = Counter(target for _, target in links)
    everything = {*nodes.values(), *inbound}
    drawn = sorted(_worth_drawing(everything, inbound), key=lambda node: (node.kind == "red", node))
    radius = max(_SMALLEST_RADIUS, len(drawn) * _LABEL_HEIGHT / math.tau)
    placed = {}
    for position, node in enumerate(drawn):
        turn = math.tau * position / len(drawn)
        x, y = round(radius * math.cos(turn), 1), round(radius * math.sin(turn), 1)
        size = round(min(6.5, 3 + math.sqrt(inbound[node])), 1)
        placed[node] = PlacedNode(node, round(math.degrees(turn), 2), x, y, size)
    edges = [(placed[one], placed[other]) for one, other in sorted(links) if one in placed and other in placed]
    reach = round(radius + _LETTER_WIDTH * (1 + max(len(node.label) for node in drawn)))
    return Drawing(list(placed.values()), edges, reach, len(everything) - len(placed))


def _worth_drawing(nodes: Collection[Node], inbound: Counter[Node]) -> list[Node]:
    """Return all the nodes, or for a large wiki its hubs and its faults, half and half."""
    ranked = sorted(nodes, key=lambda node: (-inbound[node], node))
    faults = [node for node in ranked if node.kind != "page"][: _MOST_NODES // 2]
    return list(dict.fromkeys([*faults, *ranked]))[:_MOST_NODES]
