"""How a reply puts a name forward."""

from enum import IntEnum
from typing import NamedTuple


class Standing(IntEnum):
    """How a reply puts a name forward. A name is its answer unless another of the same sort stands higher."""

    RULED_OUT = 0
    # In the past, or in a remark.
    ASIDE = 1
    # Nothing shows that it has the role that was asked about.
    PLAIN = 2
    ASKED = 3


class Role(NamedTuple):
    standing: Standing
    # Why it stands no higher.
    reason: str = ""
    # The words that give it the role. Names with the same frame are answers alike.
    frame: str = ""
    # Those words are the question's own, and not others that may mean the same.
    is_in_its_words: bool = False


IN_A_REMARK = Role(Standing.ASIDE, "it is in a remark")
