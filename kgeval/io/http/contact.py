"""Tell a service who is calling, as Wikimedia demands."""

import re

from kgeval.errors import KgevalError
from kgeval.version import __version__

USER_AGENT = f"kgeval/{__version__}"

_CONTACT = re.compile(r"[^\s@]+@[^\s@]+\.\w+|https?://\S+\.\S+")
_WIKIMEDIA = re.compile(r"(?i)https?://(?:[^/]*[@.])?wiki(?:data|media|pedia)\.org\.?(?:[:/?]|$)")


def is_wikimedias(url: str) -> bool:
    return bool(_WIKIMEDIA.match(url))


def user_agent(contact: str | None, setting: str = "`contact`") -> str:
    """Return the User-Agent with the operator's contact. `setting` is where the user gives one."""
    if not contact or not _CONTACT.search(contact) or not (contact.isascii() and contact.isprintable()):
        remedy = f"Set {setting} to your own e-mail address or web page, in ASCII."
        given = f", and {contact!r} is not one" if contact else ""
        raise KgevalError(f"Wikimedia needs a way to reach whoever runs this{given}", remedy)
    return f"{USER_AGENT} ({contact}) bot"
