"""One text of a page or a record, with what the page says about it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from extractor.dom.document import Node

Key = tuple[object, ...]
"""What a value has in common with its like in the other items."""

LABEL_FILLER = " :：#-–"
_LIST_GAP = re.compile(r"\s*(?:[,;|·•]|\s/\s|\s(?:and|&)\s)\s*(?:and\s)?")


@dataclass(frozen=True, slots=True)
class Value:
    """One text. `position` counts the page's text nodes before it."""

    text: str
    node: Node
    position: int
    label: str = ""
    """What the page calls it beyond doubt: by a colon, a heading cell or a term."""
    hint: str = ""
    """Words beside it that may be a label."""
    members: tuple[str, ...] = ()
    """For a block, its lines."""
    is_hidden: bool = False
    is_struck: bool = False
    is_labelled_elsewhere: bool = False
    """It is, or holds, a value that is also found under its label."""
    repeats: int = 1
    """How many texts stand at its path."""

    def has_letters(self) -> bool:
        return any(map(str.isalpha, self.text))

    def as_list(self) -> list[str]:
        parts = self.members or _LIST_GAP.split(self.text)
        return [part for part in parts if any(map(str.isalnum, part))]
