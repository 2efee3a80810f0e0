"""A frame at the end of a list that loads its next part: an <iframe>, a Turbo frame, or an htmx element."""

from __future__ import annotations

from dataclasses import dataclass

from lxml import etree

from extractor.dom.document import Document, Node
from extractor.dom.text import is_hidden
from extractor.dom.urls import same_site
from extractor.extractors.result import Reading
from extractor.pagination.neighbourhood import Neighbourhood, Stand
from extractor.pagination.steps import Step, place_of, step_between

_SIGNS = ("<iframe", "-frame ", "-fragment ", "hx-trigger")
_SOURCES = ("src", "data-src", "hx-get", "data-hx-get", "hx-post")
_FRAMES = etree.XPath(
    "//iframe | //turbo-frame[not(@complete)] | //include-fragment | //*[@hx-trigger or @data-hx-trigger]"
)
_BY_ITSELF = ("revealed", "intersect", "load")


@dataclass(frozen=True, slots=True)
class Frame:
    url: str
    is_page: bool
    """An <iframe>, whose URL can be read as a page of its own."""


def find_next_frame(document: Document, reading: Reading) -> Frame | None:
    """One whose URL names a later part of a list, and that stands right below the records or is the last of them."""
    cards = [node for record in reading.records for node in record.nodes]
    if not cards or not any(sign in document.html for sign in _SIGNS):
        return None
    here, around = place_of(document.url), Neighbourhood(document, reading)
    frames = _FRAMES(document.root)
    assert isinstance(frames, list)
    for node in reversed(frames[-20:]):
        url = document.resolve(next(filter(None, map(node.get, _SOURCES)), None))
        if not url or not same_site(url, document.url) or not _loads_by_itself(node):
            continue
        is_later = place_of(url).is_inside and step_between(here, place_of(url)) not in (Step.SAME, Step.BACK)
        is_last_card = node is cards[-1] or node[:] == [cards[-1]]
        if is_later and _is_shown(node, document) and (is_last_card or around.stand_of(node) is Stand.BELOW_LIST):
            return Frame(url, node.tag == "iframe")
    return None


def _is_shown(node: Node, document: Document) -> bool:
    """An <iframe> counts as hidden, since it has no text of the page."""
    place = node.getparent() if node.tag == "iframe" else node
    return place is not None and not is_hidden(place, document)


def _loads_by_itself(node: Node) -> bool:
    trigger = node.get("hx-trigger") or node.get("data-hx-trigger")
    return trigger is None or any(event in trigger for event in _BY_ITSELF)
