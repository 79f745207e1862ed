"""What the tests of `kgeval questions` share."""

import csv
import json

from support import ROOT

QUESTIONS = ROOT / "fixtures" / "questions"
KEEP_ALL = {
    "saliency": {"min_category_items": 1, "min_relation_items": 1, "threshold": 0},
    "select": {"min_relation_items_post": 1, "min_multi_valued": 1},
    "build": {"template_llm": "none"},
}


def settings(base, **changes):
    """`base` with these keys replaced; a section is merged."""
    merged = {key: {**base.get(key, {}), **each} if isinstance(each, dict) else each for key, each in changes.items()}
    return {**base, **merged}


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def library_scores(items, saliency, wanted=None):
    """Each property, with the scores of the wanted nodes: one run of scikit-network's PageRank a property."""
    from scipy.sparse import csr_matrix
    from sknetwork.ranking import PageRank

    edges = {edge for item in items for edge in ((item.pid, item.subject), (item.subject, item.category))}
    nodes = {name: index for index, name in enumerate(sorted({name for edge in edges for name in edge}))}
    ends = [[nodes[edge[end]] for edge in edges] for end in (0, 1)]
    adjacency = csr_matrix(([1.0] * len(edges), ends), shape=(len(nodes), len(nodes)))
    ranker = PageRank(damping_factor=saliency.damping_factor, solver=saliency.solver, n_iter=saliency.n_iter)
    for pid in dict.fromkeys(item.pid for item in items):
        scores = ranker.fit_predict(adjacency, weights={nodes[pid]: 1})
        yield pid, {name: float(scores[nodes[name]]) for name in wanted or nodes}
