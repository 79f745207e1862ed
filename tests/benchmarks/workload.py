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
