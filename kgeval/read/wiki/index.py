"""Find a wiki's pages by link or by name."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from kgeval.language.names import name_of
from kgeval.model.terms import Term
from kgeval.model.wiki import PAGE_SUFFIXES, Link, Page

_ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|bmp|avif|pdf|mp[34]|m4a|wav|ogg|flac|3gp|mkv|ogv|mov|webm"
    r"|canvas|base|excalidraw|csv|tsv|xlsx?|docx?|pptx?"
    r"|zip|txt|json|ya?ml|html?|py|js|ts|sh|css|edn)$",
    re.IGNORECASE,
)
_VAULT = re.compile(r"^dendron://[^/]*/")


class Target(NamedTuple):
    """Where a link leads. `page` is None for a red link."""

    name: str
    page: Page | None
    # Other pages that it fits as well.
    rivals: tuple[Page, ...] = ()


class WikiIndex:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._by_path: dict[str, list[Page]] = defaultdict(list)
        self._by_file: dict[str, list[Page]] = defaultdict(list)
        self._by_name: dict[str, list[Page]] = defaultdict(list)
        self._stems = Counter(page.stem for page in pages)
        self._hierarchies = {page.stem.lower().rpartition(".")[0] for page in pages}
        for page in pages:
            parts = page.slug.casefold().split("/")
            self._by_path["/".join(parts)].append(page)
            # Obsidian takes any tail of a path; Logseq spells a slash as ___, and once as a dot.
            tails = {"/".join(parts[start:]) for start in range(len(parts))}
            for name in tails | {unquote(parts[-1]).replace(mark, "/") for mark in ("___", ".")}:
                self._by_file[name].append(page)
        # Titles come before file names, and those before aliases.
        names = [(page.title, page) for page in pages] + [(unquote(page.stem), page) for page in pages]
        names += [(alias, page) for page in pages for alias in page.aliases]
        for name, page in names:
            namesakes = self._by_name[name_of(name).key]
            if not any(each is page for each in namesakes):
                namesakes.append(page)
        sides = [link.written.split("|", 1) for page in pages for link in page.links if "|" in link.written]
        left, right = (sum(self._is_file(pair[side]) for pair in sides) for side in (0, 1))
        self.is_hierarchy = sum("." in page.stem for page in pages) > len(pages) / 2
        self._label_first = right > left and (self.is_hierarchy or right > 2 + 2 * left)

    def named(self, names: Iterable[str]) -> list[Page]:
        """Return the pages with one of these as path, file name, title or alias."""
        found = []
        for name in names:
            found += self._by_file.get(_slug(name).casefold(), []) + self._by_name.get(name_of(name).key, [])
        return list({page.path: page for page in found}.values())

    def node(self, page: Page) -> Term:
        """Return the node that a page is about. Its whole path tells it from a page of the same name elsewhere."""
        return Term(f"ex:{page.stem if self._stems[page.stem] == 1 else page.slug}", "node")

    def target(self, link: Link, origin: Page) -> Target | None:
        """Return where a link leads, or None for an attachment or a place on the same page."""
        if link.is_markdown:
            name = unquote(re.split("[#?]", link.written)[0])
            target = self._find(name, origin)
            # With no .md, an address that leads nowhere is more likely a route of the published site.
            return target if target.page or name.lower().endswith(PAGE_SUFFIXES) else None
        written = self._target_side(link.written)
        name = _bare(written)
        if not name or "://" in name:
            return None
        if name.endswith(".*"):
            return None if name[:-2].lower() in self._hierarchies else Target(name, None)
        whole = self._by_file.get(written.casefold())
        target = Target(name, whole[0]) if whole and written != name else self._find(name, origin)
        # Dendron needs no file for a tag, for a user, or for a name that only has pages below it.
        is_a_stub = self.is_hierarchy and (name.startswith(("tags.", "user.")) or name.lower() in self._hierarchies)
        return None if target.page is None and (is_a_stub or _ATTACHMENT.search(name)) else target

    def has_children(self, page: Page) -> bool:
        return self.is_hierarchy and page.stem.lower() in self._hierarchies

    def heading_of(self, link: Link) -> str:
        """Return the heading that a link names after its #, if it names one."""
        written = unquote(link.written) if link.is_markdown else self._target_side(link.written)
        heading = "" if written.casefold() in self._by_file else written.partition("#")[2].rpartition("#")[2]
        # ^ names a block; and Dendron has ranges and offsets, as in #start:#end and #start,1.
        return "" if heading.startswith(("^", "*", ">")) or ":#" in written else re.sub(r",\d+$", "", heading).strip()

    def _target_side(self, written: str) -> str:
        """Return the target of Obsidian's [[target|label]] or Dendron's [[label|target]]. Most wikis keep to one."""
        left, bar, right = (part.strip() for part in written.partition("|"))
        if not bar:
            return left
        if self._label_first:
            return left if self._is_file(left) and "." in left and not self._is_file(right) else right
        is_dendrons = _VAULT.match(right) or ("." in right and self._is_file(right) and not self._is_file(left))
        return right if is_dendrons else left

    def _is_file(self, written: str) -> bool:
        return _slug(_bare(written)).casefold() in self._by_file

    def _find(self, name: str, origin: Page) -> Target:
        slug = name if name.casefold() in self._by_file else _slug(name).rstrip("/")
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(origin.slug), slug)).casefold()
        found = (
            self._by_path.get(beside)
            or self._by_file.get(slug.casefold().lstrip("/"))
            or self._by_path.get(f"{beside}/index")
            or self._by_name.get(name_of(slug).key)
        )
        if not found:
            return Target(name, None)
        best = [page for page in found if slug == page.slug] or [page for page in found if slug == page.stem] or found
        # A title comes before an alias, and among the pages of a dotted hierarchy many share one.
        rivals = (page for page in best[1:] if page.stem.casefold() == best[0].stem.casefold())
        return Target(name, best[0], tuple(rivals))


def _bare(written: str) -> str:
    """Return a link's target without its vault, heading or block."""
    return re.split(r"[#^]", _VAULT.sub("", written.strip()))[0].strip()


def _slug(name: str) -> str:
    return re.sub(r"(?i)\.(?:md|markdown)$", "", name)
