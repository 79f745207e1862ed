"""Score responses to Text2KGBench."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from kgeval.checks.scoring import Scheme, build_report
from kgeval.checks.text2kgbench import FIGURES, sentence_scores
from kgeval.errors import KgevalError
from kgeval.evaluation.ontologies import read_ontology
from kgeval.evaluation.signature import signature
from kgeval.formats.text import read_text
from kgeval.formats.text2kgbench import Sentence, by_ontology, read_sentences
from kgeval.matching.predicates import predicate_matcher
from kgeval.model.report import Counts, Report
from kgeval.model.results import CheckResult, Finding, points
from kgeval.model.suite import Extensions

_SCHEME = Scheme(weights={"extraction": 1})


def check_text2kgbench(responses: Path, gold: Path, ontology: Path | None, ids: Path | None) -> Report:
    if ontology is None:
        raise KgevalError("Text2KGBench scores against an ontology", "Pass --ontology, a file or a folder of them.")
    predicates = predicate_matcher(Extensions())
    listed = (
        [
            line.strip()
            for file in by_ontology(ids, (".txt",)).values()
            for line in read_text(file).split("\n")
            if line.strip()
        ]
        if ids
        else None
    )
    results, findings, table, golds, count = [], [], {}, {}, 0
    for name, (answers, truth, schema) in _paired(responses, gold, ontology):
        given, sentences, (read, concepts) = read_sentences(answers), read_sentences(truth), read_ontology(schema)
        relations = {each.replace(" ", "_") for relation in read.relations for each in relation.names}
        chosen = list(sentences) if listed is None else [each for each in listed if each in sentences]
        scores = {
            key: sentence_scores(sentences[key], given[key].triples, relations, concepts, predicates)
            for key in chosen
            if key in given
        }
        if chosen:
            # A sentence with no response scores 0 everywhere, on conformance and hallucination alike.
            table[name] = {
                figure: fmean(scores[key][figure] if key in scores else 0 for key in chosen) for figure in FIGURES
            }
        results += [
            _result(key, sentences[key], given.get(key), scores.get(key, {}), answers) for key in dict.fromkeys(chosen)
        ]
        golds[name] = [read, {key: sentences[key][:2] for key in chosen}]
        count += sum(len(given[key].triples) for key in scores)
        message = "The ground truth has no sentence with this id."
        findings += [
            Finding(
                rule="document_unknown",
                severity="warning",
                file=answers.name,
                line=given[key].line,
                value=key,
                message=message,
            )
            for key in given.keys() - sentences.keys()
        ]
    for key in sorted(set(listed or ()) - {result.id for result in results})[:1]:
        raise KgevalError(
            f"lists {key}, which the ground truth does not have", "Give the ids of these ontologies.", ids
        )
    if not table:
        raise KgevalError("has no sentence to score", "Check the ground truth and --ids.", gold)
    means = {figure: round(fmean(row[figure] for row in table.values()), 6) for figure in FIGURES}
    rows = {name: {figure: round(value, 6) for figure, value in row.items()} for name, row in table.items()}
    counts = Counts(documents=len(results), claims=count)
    return build_report(
        _SCHEME, results, findings, counts, signature(golds, (), Extensions(), None), {**means, "by_ontology": rows}
    )


def _paired(responses: Path, gold: Path, ontology: Path) -> Iterator[tuple[str, list[Path]]]:
    """Each ontology's name, with its responses, its ground truth and its own file."""
    others = {gold: by_ontology(gold, (".jsonl",)), ontology: by_ontology(ontology, (".json", ".ttl", ".owl"))}
    for name, file in sorted(
        by_ontology(responses, (".jsonl",)).items(), key=lambda pair: (pair[0].find("_"), pair[0])
    ):
        for path in (path for path, files in others.items() if path.is_dir() and name not in files):
            raise KgevalError(f"has no file for the ontology {name}", "Put its name in the file's name.", path)
        yield name, [file, *(files[name] if path.is_dir() else path for path, files in others.items())]


def _result(key: str, gold: Sentence, given: Sentence | None, scores: dict[str, float], file: Path) -> CheckResult:
    f1, wanted = (
        scores.get("f1", 0),
        "; ".join(" | ".join(triple) for triple in gold.triples) or "no triple, which always scores 0",
    )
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
