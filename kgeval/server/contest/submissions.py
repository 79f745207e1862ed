"""Take in the claims that an agent sends, within limits that keep one runner from holding up the rest."""

import json
from collections.abc import Mapping

from kgeval.limits import MAX_NESTING, json_nests_too_deeply
from kgeval.model.files import InMemory
from kgeval.pipeline.signature import digest
from kgeval.read.claims.files import file_of_reply, read_claims
from kgeval.server.contest.records import Delivery, Usage
from kgeval.server.contest.refusals import InvalidError, TooLargeError


def delivery_of(slug: str, claims_json: str, usage: Usage, max_claims: int) -> Delivery:
    """Return an agent's claims as a delivery, or refuse them. They are kept as written, so that 1.10 stays 1.10."""
    try:
        claims = json.loads(claims_json)
    except ValueError:
        raise InvalidError("claims has a number too long to read", "Send it as text.") from None
    if not isinstance(claims, list | str):
        raise InvalidError("claims is not an array", "Send an array of claims, or a model's reply as a string.")
    too_many = TooLargeError(f"There are over {max_claims:,} claims for this document", "Send fewer.")
    if isinstance(claims, list) and len(claims) > max_claims:
        raise too_many
    reply = claims if isinstance(claims, str) else claims_json
    if json_nests_too_deeply(reply):
        raise InvalidError(f"claims nests more than {MAX_NESTING} levels deep", "Send a flat array of claims.")
    claims_file = file_of_reply(slug, reply)
    if _records_in(slug, claims_file) > max_claims:
        raise too_many
    fingerprint = digest(json.dumps(claims, sort_keys=True))
    return Delivery(claims_file=claims_file, fingerprint=fingerprint, usage=usage, reply=reply)


def claims_folder(files: Mapping[str, str]) -> InMemory:
    """Return each slug's text as SLUG.json, in a folder such as `kgeval check` reads."""
    members = (InMemory(f"{slug}.json", slug, ".json", text) for slug, text in sorted(files.items()))
    return InMemory("claims", "claims", files=tuple(members))


def _records_in(slug: str, claims_file: str) -> int:
    submission = read_claims(claims_folder({slug: claims_file}))[slug]
    return len(submission.claims) + sum(finding.rule == "claim_unreadable" for finding in submission.findings)
