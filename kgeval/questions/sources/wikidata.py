"""Fetch titles, statements and names from Wikidata, a batch at a time."""

import logging
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from msgspec.structs import replace
from pyoxigraph import Literal

from kgeval.errors import KgevalError
from kgeval.graph.iris import node
from kgeval.graph.sparql.templates import bundled_query
from kgeval.io.http.contact import user_agent
from kgeval.io.http.sparql import Endpoint
from kgeval.progress import progress
from kgeval.questions.config import Config
from kgeval.questions.folder.journal import Journal
from kgeval.questions.sources.wikidata_rows import Entity, Row, Subject, entity_from, entity_id, subject_from
from kgeval.questions.sources.wikimedia import TooLargeError, patiently
from kgeval.questions.sources.wikipedia import TITLES_A_REQUEST, Resolution, Wikipedia
from kgeval.questions.values import ENTITIES_ONLY, kind_of

T = TypeVar("T")

_log = logging.getLogger(__name__)


class Wikidata:
    def __init__(self, config: Config, journal: Journal) -> None:
        agent = user_agent(config.contact)
        self._endpoint = Endpoint(config.endpoint, config.timeout, agent)
        self._wikipedia = Wikipedia(config.wikipedia, agent, config.timeout, config.api_delay)
        self._config = config
        self._journal = journal

    def resolve(self, titles: Sequence[str]) -> dict[str, Resolution]:
        """Return each title's item. The exact sitelink comes first, since some items link to a redirect on purpose."""
        linked = self._fetch("sitelinks", titles, str, self._sitelinks)
        rest = [title for title in titles if not linked[title]]
        redirected = self._fetch("redirects", rest, Resolution, self._wikipedia.resolve, TITLES_A_REQUEST)
        return {title: redirected.get(title) or Resolution(linked[title]) for title in titles}

    def subjects(self, qids: Iterable[str]) -> dict[str, Subject]:
        kinds = self._config.answer_kinds
        queries = ["statements"] if kinds == ENTITIES_ONLY else ["statements", "values"]
        ask = partial(self._about, queries, convert=subject_from)
        found = self._fetch(" and ".join(queries), qids, Subject, ask)
        return {
            qid: replace(subject, statements=[each for each in subject.statements if kind_of(each.object) in kinds])
            for qid, subject in found.items()
        }

    def entities(self, ids: Iterable[str]) -> dict[str, Entity]:
        """Return these entities, and those that they were merged into."""
        found: dict[str, Entity] = {}
        wanted = set(ids)
        while wanted:
            found |= self._fetch("names", wanted, Entity, lambda batch: self._about(["names"], batch, entity_from))
            wanted = {entity.merged_into for entity in found.values() if entity.merged_into} - found.keys()
        return found

    def _fetch(
        self,
        kind: str,
        keys: Iterable[str],
        schema: type[T],
        ask: Callable[[list[str]], dict[str, T]],
        most: int | None = None,
    ) -> dict[str, T]:
        page, wanted = f"{kind} {self._endpoint.url}", sorted(set(keys))
        known = self._journal.read(page, schema)
        missing = [key for key in wanted if key not in known]
        if len(missing) < len(wanted):
            _log.info("Resuming: the %s of %d of %d are already here.", kind, len(wanted) - len(missing), len(wanted))
        size = most = most or self._config.batch_size
        successes = 0
        with progress(f"Fetching {kind}", len(missing)) as advance:
            while batch := missing[:size]:
                try:
                    replies = ask(batch)
                except TooLargeError:
                    size, successes = (len(batch) + 1) // 2, 0
                    _log.warning("The %s of %d timed out or came cut. Asking for %d.", kind, len(batch), size)
                    continue
                except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
                    problem = f"sent {kind} that do not fit Wikidata's model ({error!r})"
                    raise KgevalError(problem, "Check `endpoint` in the config.", self._endpoint.url) from error
                self._journal.write(page, replies)
                known |= replies
                del missing[: len(batch)]
                advance(len(batch))
                # Timeouts are charged to the client, so the batch grows back slowly.
                successes += 1
                if successes % 8 == 0:
                    size = min(most, size * 2)
        return {key: known[key] for key in wanted}

    def _sitelinks(self, titles: list[str]) -> dict[str, str]:
        rows = self._select("sitelinks", [str(Literal(title, language="en")) for title in titles])
        found = {row["title"]["value"]: entity_id(row["item"]) for row in rows}
        return {title: found.get(title, "") for title in titles}

    def _about(self, queries: list[str], ids: list[str], convert: Callable[[list[Row]], T]) -> dict[str, T]:
        rows: dict[str, list[Row]] = {each: [] for each in ids}
        for query in queries:
            for row in self._select(query, [str(node(f"wd:{each}")) for each in ids]):
                rows[entity_id(row["item"])].append(row)
        return {each: convert(rows[each]) for each in ids}

    def _select(self, name: str, terms: list[str]) -> list[Row]:
        query = re.sub(r"\$batch\b", lambda _: " ".join(terms), bundled_query(f"wikidata/{name}").text)
        results = patiently(lambda: self._endpoint.results(query), self._config.api_delay, divisible=len(terms) > 1)
        if "results" not in results:
            raise KgevalError("answered a SELECT with no rows", "Check `endpoint` in the config.", self._endpoint.url)
        return list(results["results"]["bindings"])
