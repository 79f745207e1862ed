"""Score responses to Text2KGBench."""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from kgeval.checks.benchmarks.text2kgbench import FIGURES, sentence_scores
from kgeval.checks.scoring import Scheme, build_report
from kgeval.errors import KgevalError
from kgeval.io.text import read_text
from kgeval.judges.runner import JudgeRunner
from kgeval.language.predicates.matcher import predicate_matcher
from kgeval.model.evaluation import Evaluation
from kgeval.model.files import File
from kgeval.model.gold.suite import Extensions
from kgeval.model.output.report import Counts
from kgeval.model.output.results import CheckResult, Finding, points
from kgeval.pipeline.request import CheckRequest
from kgeval.pipeline.signature import signature
from kgeval.read.ontologies import read_ontology
from kgeval.read.text2kgbench import Sentence, by_ontology, read_sentences

_SCHEME = Scheme(weights={"extraction": 1})


class _Scored(NamedTuple):
    """One ontology's part of the benchmark."""

    gold: object
    figures: dict[str, float]
    results: list[CheckResult]
    findings: list[Finding]
    triples: int


def evaluate_text2kgbench(request: CheckRequest, judge: JudgeRunner) -> Evaluation:
    if request.gold is None:
        raise KgevalError("Text2KGBench scores against its ground truth", "Pass --gold.")
    if request.ontology is None:
        raise KgevalError("Text2KGBench scores against an ontology", "Pass --ontology, a file or a folder of them.")
    if judge.signature:
        raise KgevalError("--judge does not apply to Text2KGBench", "Leave it out.")
    listed = _listed_ids(request.ids) if request.ids else None
    parts = {name: _score(*files, listed) for name, files in _paired(request.input, request.gold, request.ontology)}
    results = [result for part in parts.values() for result in part.results]
    if unknown := set(listed or ()) - {result.id for result in results}:
        problem = f"lists {min(unknown)}, which the ground truth does not have"
        raise KgevalError(problem, "Give the ids of these ontologies.", request.ids)
    if not results:
        raise KgevalError("has no sentence to score", "Check the ground truth and --ids.", request.gold)
    table = {name: part.figures for name, part in parts.items() if part.results}
    means = {figure: round(fmean(row[figure] for row in table.values()), 6) for figure in FIGURES}
    rows = {name: {figure: round(value, 6) for figure, value in row.items()} for name, row in table.items()}
    report = build_report(
        _SCHEME,
        results,
        (finding for part in parts.values() for finding in part.findings),
        Counts(documents=len(results), claims=sum(part.triples for part in parts.values())),
        signature({name: part.gold for name, part in parts.items()}, (), Extensions(), None),
        {**means, "by_ontology": rows},
    )
    return Evaluation(report=report)


def _listed_ids(path: File) -> list[str]:
    lines = (line.strip() for file in by_ontology(path, (".txt",)).values() for line in read_text(file).split("\n"))
    return list(filter(None, lines))


def _score(responses: File, truth: File, schema: File, listed: list[str] | None) -> _Scored:
    given, sentences, (ontology, concepts) = read_sentences(responses), read_sentences(truth), read_ontology(schema)
    relations = {each.replace(" ", "_") for relation in ontology.relations for each in relation.names}
    chosen = list(sentences) if listed is None else [each for each in listed if each in sentences]
    predicates = predicate_matcher(Extensions())
    scores = {
        key: sentence_scores(sentences[key], given[key].triples, relations, concepts, predicates)
        for key in chosen
        if key in given
    }
    # A sentence with no response scores 0 everywhere, on conformance and hallucination alike.
    rows = [scores.get(key, dict.fromkeys(FIGURES, 0.0)) for key in chosen]
    return _Scored(
        [ontology, {key: sentences[key][:2] for key in chosen}],
        {figure: fmean(row[figure] for row in rows) for figure in FIGURES if rows},
        [_result(key, sentences[key], given.get(key), scores.get(key, {}), responses) for key in dict.fromkeys(chosen)],
        [_unknown(key, given[key], responses) for key in given.keys() - sentences.keys()],
        sum(len(given[key].triples) for key in scores),
    )


def _unknown(key: str, given: Sentence, file: File) -> Finding:
    message = "The ground truth has no sentence with this id."
    return Finding(
        rule="document_unknown", severity="warning", file=file.name, line=given.line, value=key, message=message
    )


def _paired(responses: File, gold: File, ontology: File) -> Iterator[tuple[str, tuple[File, File, File]]]:
    """Yield each ontology's name, with its responses, its ground truth and its own file."""
    others = {gold: by_ontology(gold, (".jsonl",)), ontology: by_ontology(ontology, (".json", ".ttl", ".owl"))}
    named = by_ontology(responses, (".jsonl",))
    for name, file in sorted(named.items(), key=lambda pair: (pair[0].find("_"), pair[0])):
        for path, files in others.items():
            if path.is_dir() and name not in files:
                raise KgevalError(f"has no file for the ontology {name}", "Put its name in the file's name.", path)
        truth, schema = (others[path][name] if path.is_dir() else path for path in (gold, ontology))
        yield name, (file, truth, schema)


def _result(key: str, gold: Sentence, given: Sentence | None, scores: dict[str, float], file: File) -> CheckResult:
    f1 = scores.get("f1", 0)
    wanted = "; ".join(" | ".join(triple) for triple in gold.triples) or "no triple, which always scores 0"
    said = f"Precision {scores['precision']:.2f}, recall {scores['recall']:.2f}." if scores else "No response came."
    return CheckResult(
        id=key,
        document=key,
        type="triples_extracted",
        dimension="extraction",
        outcome="pass" if f1 == 1 else "fail",
        earned=points(f1),
        possible=1,
        message="" if f1 == 1 else f"Wanted {wanted}. {said}",
        file=file.name if given else None,
        line=given.line if given else None,
    )
