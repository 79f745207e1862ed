"""A query at another time reads only the claims that it could match, and gives what the whole view gives."""

import json
import shutil
from collections import Counter

import pytest
from support import EXAMPLE, claim

from kgeval.api.query import times_for
from kgeval.graph.sparql.engine import Request, run_on
from kgeval.graph.sparql.results import result_from
from kgeval.graph.sparql.scope import scope_of
from kgeval.graph.sparql.views import view_at
from kgeval.graph.store.inputs import in_memory
from kgeval.pipeline.assessed import assess_input

TIMES = times_for("2026-04", None)
NARROW = [
    "SELECT * { ex:ravi-menon ?p ?o }",
    "SELECT * { <http://example.org/ravi-menon> ex:worksFor [] ; ?p ?o , ?other }",
    "SELECT * { ?who ex:worksFor ex:oakline }",
    "SELECT * { ?who ex:worksFor ?firm OPTIONAL { ?customer ex:customerOf ?firm } }",
    "SELECT * { ?who ex:worksFor ?firm FILTER EXISTS { [] ex:customerOf ?firm } }",
    "SELECT (EXISTS { ex:ana-ruiz ex:leads ?what } AS ?leads) {}",
    "SELECT * { { ?who ex:leads ?what } UNION { SELECT (COUNT(*) AS ?n) { ?s ex:worksFor ?o } } }",
    "SELECT * { { ?s ex:leads ?o } UNION { ?s ex:worksFor ?o } MINUS { ?s ex:worksFor ex:oakline } }",
    "SELECT * { ?who ex:birthYear 1868 }",
    "SELECT * { [ ex:owned [ ex:destroyedBy ?fire ] ] ex:birthYear ?year }",
    "SELECT * { ?what a ex:Kiln }",
    "PREFIX : <http://example.org/> PREFIX ex: <http://example.org/works> SELECT * { :ravi-menon ex:For ?o }",
    "CONSTRUCT WHERE { ?who ex:leads ?what }",
]
WHOLE = [
    "SELECT * { ?s ?p ex:oakline }",
    "SELECT * { ?s a ?type }",
    "SELECT * { ?claim a kg:Claim }",
    "SELECT * { ?claim rdf:subject ex:ravi-menon ; kg:quote ?quote }",
    "SELECT * { ex:ravi-menon ex:worksFor/^ex:customerOf ?customer }",
    "SELECT * { ex:oakline ^ex:worksFor ?who }",
    "SELECT * { ex:oakline (ex:none)* ?same }",
    "SELECT * { ?s !ex:leads ex:oakline }",
    "SELECT * { ?who ex:leads ?what FILTER EXISTS { ?claim prov:wasDerivedFrom ?document } }",
    "SELECT * { ex:ravi\\-menon ?p ?o }",
    "BASE <http://example.org/> SELECT * { <ravi-menon> ?p ?o }",
    "DESCRIBE ex:ravi-menon",
]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = shutil.copytree(EXAMPLE / "claims", tmp_path_factory.mktemp("scope") / "claims")
    (folder / "types.json").write_text(json.dumps([claim("ex:k1 rdf:type ex:Kiln")]))
    return in_memory(assess_input(folder, None, None, None))


@pytest.mark.parametrize("query", NARROW + WHOLE)
def test_the_answer_is_that_of_the_whole_view(store, query):
    whole = view_at(lambda text: result_from(store.query(text)), TIMES, None)
    expected = run_on(whole, Request(query, query)).rows
    assert expected
    assert Counter(run_on(store, Request(query, query, times=TIMES)).rows) == Counter(expected)
    assert (scope_of(query, None) is not None) == (query in NARROW)
