"""Other products that have no card: a link and its price in a line, a definition list or a run of siblings."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from extractor.dom.document import Document, Node
from extractor.dom.text import Outline, has_mark, mark_pattern
from extractor.dom.tree import lineage
from extractor.dom.urls import same_site
from extractor.extractors.product.names import link_away, page_key
from extractor.locales import products as words
from extractor.locales.matching import says
from extractor.values.money import Price

LINK_REACH = 3
"""Pieces of text from a name to its price."""
MAX_ENTRY = 12

_MAKER = mark_pattern("brand", "vendor", "manufacturer", "seller", "author", "artist")
_MAKER_PATH = re.compile(r"/(?:brand|vendor|manufacturer|seller|merchant|author|marke|marque|marca)s?/[^/]{1,80}/?$")
_STEP = mark_pattern("next", "prev", "previous", "nav", "swatch(?:es)?", "colou?rs?", "variants?")


@dataclass(frozen=True, slots=True)
class Entry:
    """`span` runs from the link's text to the price."""

    link: Node
    url: str
    span: range


def folder_of(url: str) -> str:
    """The first folder of an address and its depth, which the products of one shop have in common."""
    parts = page_key(url).partition("?")[0].split("/")
    return f"{parts[1]}/{len(parts)}" if len(parts) > 2 else ""


def entry_spans(placed: list[tuple[Price, int]], title: range, outline: Outline, document: Document) -> Iterator[range]:
    """Entries that repeat, and one on its own that leads to a neighbour of this page's address."""
    alike: dict[tuple[object, ...], dict[str, Entry]] = defaultdict(dict)
    for price, position in placed:
        if entry := entry_before(position, title, outline, document):
            around = (*lineage(entry.link, 2), price.node)
            shape = (folder_of(entry.url), *((node.tag, node.get("class")) for node in around))
            alike[shape].setdefault(entry.url, entry)
    own = folder_of(document.url)
    for (folder, *_), group in alike.items():
        spans = [entry.span for entry in group.values()]
        periods = [step for one, other in pairwise(spans) if 0 < (step := other.start - one.start) <= MAX_ENTRY]
        if periods:
            yield from (range(span.start, max(span.stop, span.start + min(periods))) for span in spans)
        elif own and folder == own:
            yield from (entry.span for entry in group.values() if _is_beside_price(entry, title, outline))


def entry_before(position: int, title: range, outline: Outline, document: Document) -> Entry | None:
    """The named link to another page that stands just before the price at `position`."""
    for start in range(position - 1, max(position - 1 - LINK_REACH, -1), -1):
        piece = outline.pieces[start]
        if start in title:
            break
        link = next((node for node in lineage(piece.node, 3) if node.tag == "a"), None)
        if link is None or piece.hidden or not is_name(piece.text) or leads_to_maker(link):
            continue
        if (url := link_away(link, document)) and same_site(url, document.url):
            return Entry(link, url, range(start, position + 1))
    return None


def leads_to_maker(link: Node) -> bool:
    """Whether a link's address or class says that it names a brand or a seller, and not a product."""
    return bool(_MAKER_PATH.search(link.get("href", ""))) or any(has_mark(node, _MAKER) for node in lineage(link, 2))


def is_name(text: str) -> bool:
    """Whether a text could name a product."""
    letters = sum(2 if char >= "\u3040" else 1 for char in text[:40] if char.isalpha())
    return letters > 5 and not says(text, words.TERMS) and not says(text, words.BUY)


def _has_own_line(entry: Entry, title: range, outline: Outline) -> bool:
    """Whether the link opens an element that holds little but it and the price."""
    parent = entry.link.getparent()
    span = range(0) if parent is None else outline.span(parent)
    is_line = span.start == entry.span.start and entry.span[-1] in span and len(span) <= LINK_REACH + 1
    return is_line and title.start not in span


def _is_beside_price(entry: Entry, title: range, outline: Outline) -> bool:
    """Links to the next product, or to other colours, may just happen to stand above this one's price."""
    if any(has_mark(one, _STEP) for one in lineage(entry.link, 3)):
        return False
    if _has_own_line(entry, title, outline):
        return True
    if len(entry.span) > 2 or entry.span.start <= title.stop:
        return False
    if not any(entry.span[-1] in outline.span(node) for node in lineage(entry.link, 4)):
        return False  # the link ends one part of the page, and the price opens another
    before, name = outline.pieces[entry.span.start - 1 : entry.span.start + 1]
    follows_link = any(node.tag == "a" for node in lineage(before.node, 3))
    return " " in name.text and not follows_link
