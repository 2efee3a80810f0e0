"""Cards that a page has sent but keeps hidden until its "show more" is pressed."""

from __future__ import annotations

from itertools import islice, takewhile

from extractor.dom.document import Document, Node
from extractor.dom.text import is_hidden
from extractor.pagination.labels import Label, label_of, short_text, usable_href
from extractor.records.shapes import have_one_skeleton, kind_of
from extractor.records.survey import links_of, shows_price

_UNFOLDING = (Label.LOAD_MORE, Label.SHOW_MORE, Label.MORE, Label.NEXT, Label.NEXT_PAGE)


def folded_after(last: Node, document: Document) -> list[Node]:
    """The hidden cards after the last shown one. With no control to show them, they are templates or filtered out."""

    def is_folded(node: Node) -> bool:
        alike = kind_of(node) == kind_of(last) or have_one_skeleton(node, last)
        return alike and is_hidden(node, document)

    cards = [node for node in takewhile(is_folded, last.itersiblings()) if links_of([node]) and shows_price(node)]
    return cards if cards and _has_control(cards[-1], document) else []


def _has_control(last: Node, document: Document) -> bool:
    for level in islice((last, *last.iterancestors()), 4):
        for sibling in islice(level.itersiblings(), 3):
            for node in islice(sibling.iter("button", "a"), 12):
                if label_of(short_text(node)) in _UNFOLDING and not usable_href(node) and not is_hidden(node, document):
                    return True
    return False
