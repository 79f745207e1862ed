"""Lay out a wiki's links: pages on a circle, in order of path, so that a folder's pages sit together."""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

MOST_NODES = 600
_LABELLED = 110
_RADIUS = 250


class Node(NamedTuple):
    name: str
    kind: str
    angle: float
    size: float
    labelled: bool

    @property
    def place(self) -> tuple[float, float]:
        turn = math.radians(self.angle)
        return round(_RADIUS * math.cos(turn), 1), round(_RADIUS * math.sin(turn), 1)


class Drawing(NamedTuple):
    nodes: list[Node]
    edges: list[tuple[Node, Node]]
    left_out: int


def draw_links(links: Mapping[str, tuple[list[str], list[str]]], orphans: Collection[str | None]) -> Drawing:
    def page(slug: str) -> tuple[str, str]:
        return slug, "orphan" if slug in orphans else "page"

    targets = {
        page(slug): [*map(page, pages), *((name, "red") for name in red)] for slug, (pages, red) in links.items()
    }
    inbound = Counter(target for found in targets.values() for target in found)
    everything = list(dict.fromkeys([*targets, *inbound]))
    # A large wiki shows its hubs and its faults, half and half.
    ranked = sorted(everything, key=lambda key: -inbound[key])
    faults = [key for key in ranked if key[1] != "page"][: MOST_NODES // 2]
    kept = sorted(list(dict.fromkeys([*faults, *ranked]))[:MOST_NODES], key=lambda key: (key[1] == "red", key))
    scale = min(1, 150 / max(1, len(kept)))
    nodes = {}
    for place, key in enumerate(kept):
        size = round(scale * min(9, 4 + math.sqrt(inbound[key])) + 1, 1)
        nodes[key] = Node(*key, round(360 * place / len(kept), 2), size, len(kept) <= _LABELLED)
    pairs = ((key, target) for key, found in targets.items() for target in found)
    edges = [(nodes[key], nodes[target]) for key, target in pairs if key in nodes and target in nodes]
    return Drawing(list(nodes.values()), edges, len(everything) - len(nodes))
