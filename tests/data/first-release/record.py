"""Write what release 1.0.0 makes of the inputs in this folder. It is never run with a later release.

PYTHONPATH=CHECKOUT-OF-1.0.0:CHECKOUT-OF-1.0.0/tests python tests/data/first-release/record.py
"""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from support import completion, scripted_server

import kgeval

SPELLINGS, JUDGED = (Path(__file__).parent / name for name in ("spellings", "judged"))
# The scripted judge says no if the submitted text has one of these, and otherwise yes.
REFUSED = ("sweeps Loft", "year ahead", "mends nets", "baker")


def record_store(scratch):
    kgeval.load(SPELLINGS / "mill.jsonl", scratch / "store", doc=SPELLINGS / "mill.txt", at="2026-01-01")
    with tarfile.open(SPELLINGS / "store.tar.xz", "w:xz") as archive:
        archive.add(scratch / "store", "store", filter=without_logs_or_owner)


def without_logs_or_owner(member):
    if Path(member.name).name.startswith("LOG"):
        return None
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return member


def record_verdicts(scratch):
    asked = []

    def answer(_, body):
        item = json.loads(json.loads(body)["messages"][-1]["content"])
        verdict = "no" if any(words in item["submitted"] for words in REFUSED) else "yes"
        asked.append(json.dumps({**item, "verdict": verdict}) + "\n")
        return completion(json.dumps({"verdict": verdict, "reason": "scripted"}))

    cache = scratch / "verdicts.sqlite"
    with scripted_server(answer) as url:
        judge = kgeval.JudgeSettings("scripted", base_url=url, api_key="none", cache=cache, concurrency=1)
        reports = {
            "claims": kgeval.check(JUDGED / "valley.jsonl", JUDGED / "suite", judge=judge),
            "answers": kgeval.check(JUDGED / "answers.jsonl", JUDGED / "items.jsonl", judge=judge),
        }
    for name, report in reports.items():
        (JUDGED / f"{name}-report.json").write_text(json.dumps(report.to_dict()) + "\n")
    # The cache holds only hashes, so this is where to look when a question is no longer found.
    (JUDGED / "asked.jsonl").write_text("".join(asked))
    with closing(sqlite3.connect(cache)) as database:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        statements = [*database.iterdump(), f"PRAGMA user_version = {version};"]
    (JUDGED / "verdicts.sql").write_text("\n".join(statements) + "\n")


if __name__ == "__main__":
    assert kgeval.__version__ == "1.0.0"
    with TemporaryDirectory() as folder:
        record_store(Path(folder))
        record_verdicts(Path(folder))
