"""Write what release 1.1.0 stores, beyond what ../format-1 has. It is never run with a later release.

PYTHONPATH=tests python tests/data/release-1.1/record.py
"""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from support import judge_saying, scripted_server

import kgeval

HERE = Path(__file__).parent
CLAIMS, DOCS = HERE / "claims", HERE / "docs"


def record_labels():
    for name in ("labels.jsonl", "labels.csv"):
        (HERE / name).unlink(missing_ok=True)
        review = kgeval.review(CLAIMS, HERE / name, docs=DOCS)
        for each in review.claims:
            if not each.claim.text:
                review.label(each.id, "wrong" if each.claim.predicate == "employs" else "right")


def record_check(scratch):
    reply, cache = judge_saying("yes", "supported"), scratch / "verdicts.sqlite"
    with scripted_server(lambda _, body: reply(json.loads(body))) as url:
        judge = kgeval.JudgeSettings("scripted", base_url=url, api_key="none", cache=cache)
        options = {"labels": HERE / "labels.jsonl", "store": scratch / "store", "now": "2026-01-01"}
        report = kgeval.check(CLAIMS, HERE / "gold.yaml", docs=DOCS, judge=judge, **options)
    (HERE / "report.json").write_text(json.dumps(report.to_dict()) + "\n")
    with closing(sqlite3.connect(cache)) as database:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        statements = [*database.iterdump(), f"PRAGMA user_version = {version};"]
    (HERE / "verdicts.sql").write_text("\n".join(statements) + "\n")


def record_store(store):
    kgeval.load(HERE / "wiki", store, docs=DOCS, source="wiki", at="2026-01-02")
    kgeval.export(store, HERE / "store.nq")
    with tarfile.open(HERE / "store.tar.xz", "w:xz") as archive:
        archive.add(store, "store", filter=without_logs_or_owner)


def without_logs_or_owner(member):
    if Path(member.name).name.startswith("LOG"):
        return None
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return member


if __name__ == "__main__":
    assert kgeval.__version__ == "1.1.0"
    with TemporaryDirectory() as folder:
        record_labels()
        record_check(Path(folder))
        record_store(Path(folder) / "store")
