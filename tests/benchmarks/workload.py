"""Generated work: 20 claims and 10 gold items a document, with varied names, many predicates and a few faults."""

import json
import random

from kgeval.language.predicates.lexicon import bundled_files

SYLLABLES = [start + vowel for start in "bdfgklmnprstvz" for vowel in ("a", "e", "i", "o", "u", "an", "or", "el")]
RELATIONS = [
    (name, wording)
    for file in bundled_files()
    for name, relation in file.relations.items()
    if relation.object in (None, "thing") and name not in ("same as", "name")
    for wording in relation.same[:3]
]
FAULTS = [{"a": "words that nobody wrote"}, {"c": 90}, {"p": "not_camel"}, {"s": "No Prefix"}, {"h": True}, {"a": None}]


def document(chance, size):
    def name():
        return " ".join("".join(chance.choices(SYLLABLES, k=3)).title() for _ in range(2))

    names, sentences, claims, gold = [name() for _ in range(size * 3 // 5)], [], [], []
    for number in range(size):
        (subject, value), (relation, wording) = chance.sample(names, 2), chance.choice(RELATIONS)
        if number % 5 == 0:
            relation, wording, value = "date of birth", "born in", chance.randrange(1800, 2000)
        sentences.append(f"{subject} {wording} {value}")
        first, *rest = wording.split()
        nodes = [each if isinstance(each, int) else "ex:" + each.lower().replace(" ", "-") for each in (subject, value)]
        claim = {"s": nodes[0], "p": first + "".join(map(str.title, rest)), "o": nodes[1], "a": sentences[-1], "c": 1}
        claims.append(claim | (chance.choice(FAULTS) if chance.random() < 0.02 else {}))
        gold.append({"id": f"G{number}", "s": subject, "p": relation, "o": value if chance.random() < 0.9 else name()})
    return ". ".join(sentences) + ".", claims, gold


def write_workload(folder, documents, size=20, gold_size=10):
    chance, gold = random.Random(0), {}
    for name in ("corpus", "claims"):
        (folder / name).mkdir(parents=True)
    for number in range(documents):
        text, claims, items = document(chance, size)
        (folder / "corpus" / f"d{number}.txt").write_text(text)
        (folder / "claims" / f"d{number}.json").write_text("[\n" + ",\n".join(map(json.dumps, claims)) + "\n]\n")
        gold[f"d{number}"] = {"claims": items[:gold_size]}
    (folder / "gold.json").write_text(json.dumps({"documents": gold}))
    return folder


def write_wiki(folder, pages):
    chance = random.Random(0)
    folder.mkdir(parents=True)
    for number in range(pages):
        links = [f"[[page-{chance.randrange(pages + pages // 50)}]]" for _ in range(4)]
        facts = (
            f"- page_{number}.owner: {links[0]} [DOC-1]\n- page_{number}.budget: {chance.randrange(10**6)} [DOC-2]\n"
        )
        matter = f"---\ntitle: Page {number}\ntype: topic\nupdated: 2026-05-01\n---\n"
        (folder / f"page-{number}.md").write_text(
            f"{matter}This page is about one thing; see {', '.join(links[1:])}.\n\n{facts}"
        )
    return folder


def write_awkward_wikis(folder, pages):
    """Three wikis, each with its sources, in which something is common to all of the pages or to none."""
    line = "The shop number {} was visited by the inspector, who found the shelves tidy and the books in good order.\n"
    files = {"long-source/docs/DOC-01.md": "In 2026 the committee met.\n" + "".join(map(line.format, range(pages)))}
    for number in range(pages):
        facts = {
            "many-sources": f"- size:: {number} [DOC-{number:04}]",
            "same-fact": f"- kiln.owner: Ana Ruiz [DOC-{number}]",
            "long-source": f"- opened:: 2026-04-{number % 28 + 1:02} [DOC-01]\n- country:: France [DOC-01]",
        }
        files |= {f"{name}/wiki/p{number}.md": f"# Page {number}\n\n{text}\n" for name, text in facts.items()}
        files[f"many-sources/docs/doc-{number:04}-notes.md"] = f"Its size is {number}.\n"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def write_hub(folder, documents):
    """Claims in which ex:acme and ex:oslo have ten in each document, and a later run that drops those between them."""
    runs = {"first/both": [("ex:acme", f"rel{number}", "ex:oslo") for number in range(50)], "later/both": []}
    for document in range(documents):
        things = [f"{document}-{number}" for number in range(10)]
        runs[f"first/d{document}"] = [
            *(("ex:acme", "sells", f"ex:item-{each}") for each in things),
            *((f"ex:shop-{each}", "locatedIn", "ex:oslo") for each in things),
        ]
    for name, triples in runs.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.json").write_text(json.dumps([dict(zip("spo", each, strict=True)) for each in triples]))
    return folder
