"""Comparing the ways in which one page writes a name, and the addresses that it gives for itself."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import unquote

from extractor.dom.document import Document, Node
from extractor.dom.text import has_mark
from extractor.dom.urls import canonical, split
from extractor.structured.typed import bare

MAX_NAME_LENGTH = 300

_NUMBERS = re.compile(r"\d+")


def likeness(first: str, second: str) -> float:
    """From 0 to 1, by shared letter pairs, which works with or without spaces between words."""
    one, other = _pairs(first), _pairs(second)
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0


def share_in(part: str, whole: str) -> float:
    """How much of `part` is found in `whole`, from 0 to 1."""
    pairs = _pairs(part)
    return len(pairs & _pairs(whole)) / len(pairs) if pairs else 0.0


def same_thing(first: str, second: str) -> bool:
    """Whether two names can mean one product. One may add a brand or a size, but "A100" is not "A101"."""
    one, other = set(_NUMBERS.findall(first)), set(_NUMBERS.findall(second))
    if one - other and other - one:
        return False
    return max(share_in(first, second), share_in(second, first)) >= 0.75 and likeness(first, second) >= 0.25


def page_key(url: str) -> str:
    """What tells one product's address from another's: the path and route, or the query where a script serves all."""
    _, _, path, query, route = split(canonical(url))
    path = unquote(path).rstrip("/").lower()
    if query and (not path or path.endswith((".php", ".asp", ".aspx", ".jsp", ".cfm", ".cgi", ".do"))):
        path += f"?{query}"
    return path + (f"#{route}" if route.startswith(("/", "!")) and not path else "")


def canonical_link(document: Document) -> str | None:
    """The address that the page names as its own."""
    links = (link for link in document.root.iter("link") if (link.get("rel") or "").lower() == "canonical")
    return next((document.resolve(link.get("href")) for link in links), None)


def is_this_page(url: str, document: Document) -> bool:
    """Whether an address is this page's, perhaps with another variant or host."""
    return page_key(url) in document.memo(_own_keys)


def link_away(node: Node, document: Document) -> str | None:
    """Where a link leads, unless that is this page or a picture."""
    href = (node.get("href") or "").strip()
    if not href or (href.startswith("#") and not href.startswith(("#/", "#!"))):
        return None
    url = document.resolve(href)
    if not url or split(url)[2].lower().endswith((".jpg", ".jpeg", ".png", ".webp", ".gif")):
        return None
    return None if is_this_page(url, document) and not _other_item(url, document.url) else url


def _other_item(url: str, own: str) -> bool:
    """On `/item?id=7`, `/item?id=8` is another product."""
    theirs, ours = (dict(pair.partition("=")[::2] for pair in split(one)[3].split("&")) for one in (url, own))
    return any(name and ours.get(name, value) != value for name, value in theirs.items())


def _own_keys(document: Document) -> set[str]:
    declared = canonical_link(document)
    return {page_key(document.url), *([page_key(declared)] if declared and page_key(declared) else [])}


@lru_cache(maxsize=2048)
def _pairs(text: str) -> frozenset[str]:
    letters = bare(text[:MAX_NAME_LENGTH])
    return frozenset(letters[i : i + 2] for i in range(max(len(letters) - 1, bool(letters))))


_CHOICE_MARK = re.compile(
    r" (?:swatch(?:es)?|variants?|variations?|options?|sizes|size (?:select|pick|list|item|butt|box|chip)[a-z]*) "
)


def is_choice(node: Node) -> bool:
    """Whether an element is, or holds, the choices of size or colour."""
    return has_mark(node, _CHOICE_MARK) or "size" in node.get("class", "").split()
