"""A small wiki pipeline. It reads sentences such as "The owner of Kiln is Ana Ruiz." and writes a page for each thing.

wiki_pipeline.py ingest|ingest-twice DOCUMENT WIKI
wiki_pipeline.py ask QUESTION WIKI
"""

import re
import sys
from pathlib import Path


def ingest(document, wiki, duplicating=False):
    for attribute, name, value in re.findall(r"The (\w+) of ([\w ]+?) is (.+?)\.(?:\s|$)", document.read_text()):
        page = wiki / f"{name}.md"
        text = page.read_text() if page.exists() else f"---\ntitle: {name}\ntype: initiative\n---\n"
        fact = f"- {name.lower()}.{attribute}: {value} [{document.stem}]\n"
        if duplicating or fact not in text:
            page.write_text(text + fact)


def ask(question, wiki):
    lines = (line for page in wiki.glob("*.md") for line in page.read_text().splitlines() if line.startswith("- "))
    return " ".join(
        line[2:] for line in lines if all(word in question.lower() for word in line[2:].split(":")[0].split("."))
    )


if __name__ == "__main__":
    command, given, folder = sys.argv[1:]
    if command == "ask":
        print(ask(given, Path(folder)))
    else:
        ingest(Path(given), Path(folder), duplicating=command == "ingest-twice")
