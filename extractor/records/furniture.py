"""What marks a page, or a part of it, as a shop's list: its address, its control for sorting, its pager."""

from __future__ import annotations

import re
from urllib.parse import urlsplit

from extractor.dom.document import Document, Node
from extractor.structured import of_type

_SORTING = re.compile(r"(?<![a-z])sort(?:er|ing|ierung|[-_]?(?:by|order))?(?![a-z])|order_?by", re.I)
_SECOND_PAGE = re.compile(r"[?&/](?:page|p|seite)[=/]2(?!\d)")
_COLLECTION_PATH = re.compile(r"/(?:collections|product-category|product-tag)/[^/]+")


def sort_control(part: Node) -> Node | None:
    """The first control inside `part` that sets the order of a list."""
    for node in part.iter("select", "button"):
        before = node.getprevious()
        label = before.text if before is not None and before.tag == "label" else None
        names = (label, *map(node.get, ("name", "id", "class", "aria-label")))
        if _SORTING.search(" ".join(name[:200] for name in names if name)):
            return node
    return None


def has_list_controls(part: Node) -> bool:
    """Whether `part` holds what only the page's own list has."""
    return sort_control(part) is not None or any(_SECOND_PAGE.search(a.get("href", "")) for a in part.iter("a"))


def is_collection(document: Document) -> bool:
    """Whether the page says that it is a shop's category, by a platform's address for one."""
    path = urlsplit(document.resolve(document.url) or "").path
    return bool(_COLLECTION_PATH.search(path)) and "/products/" not in path and not of_type(document, "BlogPosting")
