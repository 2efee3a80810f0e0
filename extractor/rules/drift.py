"""The signal that a page no longer fits its rules."""

from __future__ import annotations

from collections.abc import Sequence

from extractor.dom.document import Node


class Drift(Exception):
    """A check failed, so nothing that the rules read from this page may be emitted."""

    def __init__(self, reason: str, nodes: Sequence[Node] = (), *, is_harmless: bool = False) -> None:
        """`nodes` is the record at fault, if it was one record: the one to show to the next teacher.

        It `is_harmless` if the rules point at the right value, and only lack an example of its form.
        """
        super().__init__(reason)
        self.reason = reason
        self.nodes = list(nodes)
        self.is_harmless = is_harmless


def quoted(text: object) -> str:
    """Page text made short and safe for a message."""
    shown = str(text)
    return repr(shown if len(shown) <= 60 else shown[:57] + "...")
