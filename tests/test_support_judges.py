"""Judges on the claims that the rules leave unverified."""

import json

import pytest
from support import claim, completion, judge_saying, verdicts

import kgeval
from kgeval.judges.entailment import Reading
from kgeval.judges.local_support import rule_on_support
from kgeval.model.judging import SupportRequest

NAMES = ["Ana", "Bo", "Cy"]
TEXT = " ".join(f"{name} keeps watch over Kiln." for name in NAMES) + " Orla owns Loom. Orla employs 310 people."
CLAIMS = [claim(f"ex:{name.lower()} stewards ex:kiln", f"{name} keeps watch over Kiln") for name in NAMES]
SETTLED = [claim("ex:orla owns ex:loom", "Orla owns Loom"), claim(("ex:orla", "employs", "900 people"))]

pytestmark = pytest.mark.usefixtures("own_cache")


def asked(request):
    return json.loads(request["messages"][-1]["content"])


def rows(*given):
    return completion(json.dumps({"verdicts": [{"id": n, "reason": "why", **row} for n, row in enumerate(given, 1)]}))


def test_one_passage_goes_with_its_open_claims_in_one_call(endpoint):
    requests = endpoint(judge_saying("no", "supported"))
    found = verdicts(CLAIMS + SETTLED, TEXT, judge="scripted")
    (request,) = requests
    sentences = [each["claim"] for each in asked(request)["claims"]]
    assert (asked(request)["passage"], sentences) == (TEXT, [f"{name} stewards Kiln." for name in NAMES])
    assert [each.decided_by for each in found] == ["scripted"] * 3 + ["rules"] * 2
    assert verdicts(CLAIMS + SETTLED, TEXT, judge="scripted") == found and len(requests) == 1


def test_three_verdicts_with_their_probability_and_the_judges_quote(endpoint):
    endpoint(
        rows(
            {"verdict": "supported", "quote": "Ana keeps watch", "probability": 0.8},
            {"verdict": "contradicted", "quote": "Bo keeps  watch", "probability": 0.7},
            {"verdict": "unsupported", "quote": "", "probability": 7},
        )
    )
    assert [(each.verdict, each.probability, each.evidence.text) for each in verdicts(CLAIMS, TEXT, judge="j")] == [
        ("supported", 0.8, "Ana keeps watch"),
        ("contradicted", 0.7, "Bo keeps watch"),
        ("unsupported", None, "Cy keeps watch over Kiln."),
    ]


@pytest.mark.parametrize(
    "reply",
    [
        rows({"verdict": "supported", "quote": "Ana is the steward of Kiln"}),
        rows({"verdict": "contradicted", "quote": ""}),
        rows({"verdict": "supported", "quote": "a"}),
        rows({"verdict": "perhaps", "quote": "Ana keeps watch"}),
        rows(),
        completion("They all look fine."),
        (400, {}, {"error": {"message": "no"}}),
    ],
)
def test_a_made_up_quote_or_a_failure_leaves_the_claim_unverified(grade, endpoint, reply):
    endpoint(reply)
    report = grade([CLAIMS[0], SETTLED[0]], text=TEXT, judge="scripted")
    assert (report.metrics["support"]["unverified"], report.counts.unscored, report.exit_code()) == (1, 1, 3)


def test_a_long_source_costs_a_claim_only_its_own_section(endpoint):
    requests = endpoint(judge_saying("no", "supported"))
    filler = " ".join(f"Depot {number} stores grain." for number in range(5000))
    verdicts(CLAIMS[:1], f"{filler} {TEXT} {filler}", judge="scripted")
    (passage,) = (asked(request)["passage"] for request in requests)
    assert "Ana keeps watch over Kiln." in passage and len(passage) < 7000


def test_a_sample_asks_only_about_its_claims(endpoint):
    requests = endpoint(judge_saying("no", "supported"))
    kgeval.check(CLAIMS, docs={"d": TEXT}, judge="scripted", sample=2)
    assert sum(len(asked(request)["claims"]) for request in requests) == 2


@pytest.mark.parametrize(
    ("triple", "sentence"),
    [
        ("ex:ana-ruiz bornIn ex:bergen", "Ana Ruiz was born in Bergen."),
        ("ex:kiln ownedBy ex:ana-ruiz", "Kiln is owned by Ana Ruiz."),
        (("ex:kiln", "launchDate", "2024-03-04"), "The launch date of Kiln is 4 March 2024."),
        (("ex:kiln", "hasBudget", "large"), "The budget of Kiln is large."),
        ("ex:ana-ruiz mentorOf ex:loom-8-4", "Ana Ruiz is the mentor of Loom 8.4."),
    ],
)
def test_a_triple_is_said_as_a_sentence_in_the_sources_spelling(endpoint, triple, sentence):
    requests = endpoint(judge_saying("no", "supported"))
    verdicts([claim(triple)], "So Ana Ruiz, from Bergen, left Kiln for Loom 8.4 on 4 March 2024.", judge="scripted")
    assert asked(requests[0])["claims"][0]["claim"] == sentence


class Readings:
    """In place of a model: how surely any passage entails and contradicts each hypothesis."""

    def __init__(self, readings):
        self._readings = readings

    def fits(self, pair):
        return len(pair[1]) < 100

    def read(self, pairs):
        pass

    def __getitem__(self, pair):
        return Reading(*self._readings[pair[1]])


@pytest.mark.parametrize(
    ("request_", "readings", "yes", "reason"),
    [
        (SupportRequest("A", ("p",), turned="B"), {"A": (0.7, 0), "B": (0.99, 0)}, False, "other way round: B"),
        (SupportRequest("A", ("p",), turned="B"), {"A": (0.7, 0), "B": (0.2, 0)}, True, "bears it out"),
        (SupportRequest("A", ("p",), parts=(("C", "q"),)), {"A": (0.6, 0), "C": (0, 0)}, False, "this part: C"),
        (SupportRequest("A", ("p",), is_denial=True), {"A": (0, 0.99)}, True, "bears it out"),
        (SupportRequest("A", ("p",), is_denial=True), {"A": (0.99, 0)}, False, "says otherwise"),
        (SupportRequest("A" * 100, ("p",)), {}, None, "longer than the model can read"),
    ],
)
def test_how_readings_become_a_verdict(request_, readings, yes, reason):
    (response,) = rule_on_support([request_], Readings(readings))
    assert (response.yes, reason in response.reason) == (yes, True), response.reason


@pytest.mark.heavy
def test_a_real_entailment_model(entailment_model):
    text = (
        "Ana Ruiz became chief executive of Orla in 2024. The new filter lowered the noise. Bo Lind taught Cy Okafor."
    )
    claims = [
        {"text": "Ana Ruiz took the top job at Orla."},
        {"text": "The new filter made things louder."},
        {"text": "Ana Ruiz plays the cello."},
    ]
    found = verdicts(claims, text, judge=f"local:{entailment_model}")
    assert [each.verdict for each in found[:2]] == ["supported", "contradicted"] and found[2].is_flagged
    assert all(0.5 <= each.probability <= 1 and each.decided_by == "local:entailment" for each in found)


@pytest.mark.heavy
def test_a_real_chat_server_takes_the_request(llama_url, tmp_path):
    judge = kgeval.JudgeSettings("chat", base_url=llama_url)
    (support,) = verdicts(CLAIMS[:1], TEXT, judge=judge)
    assert support.decided_by == "chat" or "reply" in support.failure or "quotes" in support.failure
