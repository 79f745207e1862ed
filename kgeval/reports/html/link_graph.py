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
    targets = {
        (slug, "orphan" if slug in orphans else "page"): [
            (each, "orphan" if each in orphans else "page") for each in pages
        ]
        + [(each, "red") for each in red]
        for slug, (pages, red) in links.items()
    }
    inbound = Counter(target for found in targets.values() for target in found)
    everything = list(dict.fromkeys([*targets, *inbound]))
    # A large wiki shows its hubs and its faults, half and half.
    ranked = sorted(everything, key=lambda key: -inbound[key])
    faults = [key for key in ranked if key[1] != "page"][: MOST_NODES // 2]
    kept = sorted(list(dict.fromkeys([*faults, *ranked]))[:MOST_NODES], key=lambda key: (key[1] == "red", key))
    scale = min(1, 150 / max(1, len(kept)))
    nodes = {
        key: Node(
            *key,
            round(360 * place / len(kept), 2),
            round(scale * min(9, 4 + math.sqrt(inbound[key])) + 1, 1),
            len(kept) <= _LABELLED,
        )
        for place, key in enumerate(kept)
    }
    edges = [
        (nodes[key], nodes[target])
        for key, found in targets.items()
        if key in nodes
        for target in found
        if target in nodes
    ]
    return Drawing(list(nodes.values()), edges, len(everything) - len(nodes))
