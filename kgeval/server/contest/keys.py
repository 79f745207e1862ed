"""API keys and run tokens. Only their hashes are kept."""

import hashlib
import hmac
import secrets
import time

from msgspec import Struct

from kgeval.errors import KgevalError, choose_from
from kgeval.server.contest.database import Database
from kgeval.server.contest.refusals import UnauthorisedError

KEY_VARIABLE = "KGEVAL_API_KEY"


class StoredKey(Struct, frozen=True):
    name: str
    created_at: str


def new_secret(prefix: str) -> str:
    return f"{prefix}_{secrets.token_urlsafe(32)}"


def hashed(secret: str) -> str:
    """Return a secret's SHA-256. A fast hash is enough: a secret made here has 256 random bits."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def matches(secret: str, stored_hash: str | None) -> bool:
    return stored_hash is not None and hmac.compare_digest(hashed(secret), stored_hash)


class Keys:
    def __init__(self, database: Database, given: str | None = None) -> None:
        """A given key is never stored, so it stops working once the server is started without it."""
        self._database = database
        self._given = hashed(given.strip()) if given and given.strip() else None

    def create(self, name: str) -> str:
        if not name.strip() or not name.isprintable():
            raise KgevalError("a key's name must be a line of text", "Name it after its holder.")
        key = new_secret("kgk")
        if not self._database.change("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", name, hashed(key), time.time()):
            raise KgevalError(f"has a key named '{name}'", "Choose another name, or revoke it.", self._database.path)
        return key

    def revoke(self, name: str) -> None:
        names = [key.name for key in self.stored()]
        if name not in names:
            raise KgevalError(f"has no key named '{name}'", choose_from(name, names, "names"), self._database.path)
        self._database.change("DELETE FROM keys WHERE name = ?", name)

    def stored(self) -> list[StoredKey]:
        query = "SELECT name, strftime('%Y-%m-%dT%H:%M:%SZ', created_at, 'unixepoch') AS created_at FROM keys"
        return self._database.records(StoredKey, f"{query} ORDER BY name")

    def exist(self) -> bool:
        return self._given is not None or bool(self.stored())

    def holder(self, key: str) -> str:
        if matches(key, self._given):
            return KEY_VARIABLE
        if rows := self._database.rows("SELECT name FROM keys WHERE hash = ?", hashed(key)):
            return str(rows[0]["name"])
        raise UnauthorisedError("The API key is missing or not valid", "Ask the server's operator for one.")
