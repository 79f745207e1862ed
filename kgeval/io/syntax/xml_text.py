"""An XML file's text, made safe to hand to any parser."""

import re
from contextlib import suppress
from xml.parsers import expat

from kgeval.errors import KgevalError
from kgeval.io.text import read_text
from kgeval.limits import MAX_XML_ENTITY_CHARACTERS, MAX_XML_NESTING
from kgeval.model.files import File

_ENTITY = re.compile(r"""<!ENTITY(?:\s+(?P<name>[\w.:-]+)\s+(?P<value>"[^"<]*"|'[^'<]*')\s*>)?""")
_REFERENCE = re.compile(r"&([^&;]*)")


def read_xml_text(path: File) -> str:
    # The text has been decoded, so a declaration of its encoding is out of date.
    text = re.sub(r"\A(\s*)<\?xml\s[^>]*>", r"\1", read_text(path))
    _check_entities(text, path)
    _check_nesting(text, path)
    return text


def _check_entities(text: str, path: File) -> None:
    """Refuse all but short, plain entities, which ontologies use for their namespaces."""
    sizes = dict.fromkeys(("amp", "lt", "gt", "quot", "apos"), 1)
    too_long = MAX_XML_ENTITY_CHARACTERS + 1
    for entity in _ENTITY.finditer(text):
        value = entity["value"]
        size = len(value) + sum(sizes.get(name, too_long) for name in _REFERENCE.findall(value)) if value else too_long
        if size > MAX_XML_ENTITY_CHARACTERS:
            problem = f"declares an XML entity that is not plain text of up to {MAX_XML_ENTITY_CHARACTERS} characters"
            line = text.count("\n", 0, entity.start()) + 1
            raise KgevalError(problem, "Write its text where it is used.", path, line)
        sizes[entity["name"]] = max(size, sizes.get(entity["name"], 0))


def _check_nesting(text: str, path: File) -> None:
    parser, open_elements = expat.ParserCreate(), []

    def enter(name: str, _: object) -> None:
        open_elements.append(name)
        if len(open_elements) > MAX_XML_NESTING:
            problem = f"nests more than {MAX_XML_NESTING:,} elements deep"
            raise KgevalError(problem, "Flatten it.", path, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = enter, lambda _: open_elements.pop()
    # Bad syntax is for the format's own parser to explain.
    with suppress(expat.ExpatError):
        parser.Parse(text, True)
