"""The image, description, rating and brand that the page shows for its own product without a label."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from extractor.dom.document import Node
from extractor.dom.text import HEADING_TAGS, has_mark, is_hidden, mark_pattern, text_of
from extractor.dom.tree import lineage
from extractor.extractors.product.scope import Scope
from extractor.extractors.product.title import likeness
from extractor.extractors.result import Evidence, Record
from extractor.locales import products as words
from extractor.locales.matching import is_one_of
from extractor.records.labels import maker_in, page_field
from extractor.records.links import leads_to_maker, link_away
from extractor.values.images import image_of
from extractor.values.rating import Reviews
from extractor.values.rating_text import rating_of

MAX_DESCRIPTION = 10_000
MAX_IMAGES = 300
LEAST_IMAGE_SCORE = 0.5
REVIEWS_BEFORE, REVIEWS_AFTER = 4, 25

_GALLERY = mark_pattern("gallery", "zoom", "main image", "product (?:image|img|photo|media)s?", "hero", "featured")
_DECORATION = re.compile(r"logo|icon|sprite|badge|flag|payment|rating|stars?[-_.\d]|banner|avatar|\.svg", re.IGNORECASE)
_DESCRIPTION = mark_pattern("description", "desc", "beschreibung", "descripcion", "descrizione")
_BRAND = mark_pattern("brand", "vendor", "manufacturer")
_NO_NAME = re.compile("^[$%{]|:")

Found = tuple[str, Evidence]


def add_shown(record: Record, scope: Scope) -> None:
    """Give the record those of these fields that it lacks."""
    for name, find in (("brand", _brand), ("image", _image), ("description", _description)):
        if name not in record.values and (found := next(find(scope), None)):
            record.values[name], record.evidence[name] = found
    if "rating" not in record.values or "review_count" not in record.values:
        reviews = Reviews(_title_block(scope), scope.document)
        for name, read in (("rating", reviews.rating), ("review_count", reviews.count)):
            if name not in record.values and (figure := read()) and (name != "rating" or figure[0] <= 5):
                record.values[name], record.evidence[name] = figure


def _image(scope: Scope) -> Iterator[Found]:
    """The image nearest the title that is in a gallery, carries the product's name, or is at least no icon."""
    merits = ((_image_merit(node, scope), node) for node in scope.elements_near(120, 40, "img")[:MAX_IMAGES])
    scored = [(merit - _image_doubts(node, scope), node) for merit, node in merits if merit > LEAST_IMAGE_SCORE]
    for score, node in sorted(scored, key=lambda pair: -pair[0]):
        url = image_of(node, scope.document) if score > LEAST_IMAGE_SCORE else None
        if url and (score > 2 or not _DECORATION.search(url.rpartition("/")[2])):
            yield url, Evidence("page", url, node)


def _image_merit(node: Node, scope: Scope) -> float:
    return (
        1 / (1 + abs(scope.distance(node)) / 15)
        + 2 * likeness(node.get("alt") or "", scope.title.text) ** 2
        + 1.5 * any(has_mark(one, _GALLERY) for one in lineage(node, 5))
    )


def _image_doubts(node: Node, scope: Scope) -> int:
    sizes = [int(size) for name in ("width", "height") if (size := node.get(name, "")[:5]).isdecimal()]
    return (
        2 * any(1 < size < 80 for size in sizes)
        + 2 * has_mark(node, _DECORATION)
        + 2 * any(one.tag == "a" and link_away(one, scope.document) is not None for one in lineage(node, 3))
        + 2 * (rating_of((node.get("alt") or "")[:60]) is not None)
        + is_hidden(node, scope.document)
    )


def _description(scope: Scope) -> Iterator[Found]:
    """The block that a class or a heading calls the description."""
    for node, span in scope.outline.spans.items():
        if not span or span.start < scope.title_span.stop or scope.foreign[span.start] or node.tag in ("a", "button"):
            continue
        first = scope.outline.pieces[span.start].text
        is_heading = len(span) == 1 and len(first) < 40 and is_one_of(first, words.DESCRIPTION_HEADINGS)
        if is_heading and next(node.iter(*HEADING_TAGS, "summary", "dt", "th"), None) is not None and node.tag != "li":
            body = node.getnext()
        else:
            body = node if node.get("itemprop") == "description" or has_mark(node, _DESCRIPTION) else None
        if body is not None and not _holds_price(body, scope) and len(text := _text_under(body, scope)) >= 20:
            yield text[:MAX_DESCRIPTION], Evidence("page", text[:MAX_DESCRIPTION], body)


def _holds_price(node: Node, scope: Scope) -> bool:
    """Some themes call the whole buy box a description."""
    span = scope.outline.span(node)
    return any(not price.in_prose and scope.outline.span(price.node).start in span for price in scope.prices[:5])


def _text_under(node: Node, scope: Scope) -> str:
    text, span = text_of(node, scope.document), scope.outline.span(node)
    heading = scope.outline.pieces[span.start].text if span else ""
    return text.removeprefix(heading).strip() if is_one_of(heading, words.DESCRIPTION_HEADINGS) else text


def _title_block(scope: Scope) -> list[Node]:
    """The elements around the title that hold nothing foreign, nearest first."""
    nodes = []
    for step in lineage(scope.title.node, 6):
        for siblings in (step.itersiblings(), step.itersiblings(preceding=True)):
            for node in islice(siblings, 15):
                span = scope.outline.span(node)
                is_near = len(span) <= 4 * REVIEWS_AFTER and -REVIEWS_BEFORE <= scope.distance(node) <= REVIEWS_AFTER
                is_own = is_near and scope.owns(node) and not any(scope.foreign[span.start : span.stop])
                if is_own and not is_hidden(node, scope.document):
                    nodes.append(node)
    return nodes


def _brand(scope: Scope) -> Iterator[Found]:
    """A brand that only its class names, or a line by the title that repeats the title's first words."""
    for _, piece in scope.around(5, 40):
        is_name = len(piece.text) <= 40 and len(piece.text.split()) <= 5 and not _NO_NAME.search(piece.text)
        if is_name and scope.is_called(piece, _BRAND) and page_field(piece.text) != "brand":
            yield piece.text, Evidence("page", piece.text, piece.node)
    for position, piece in scope.around(1, 3):
        name = maker_in(piece.text)
        if name and scope.title.text.startswith(f"{name} ") and _may_be_maker(name, position, scope):
            yield name, Evidence("page", piece.text, piece.node)


def _may_be_maker(name: str, position: int, scope: Scope) -> bool:
    """Whether a line by the title that repeats its first words is neither a breadcrumb nor the title cut short."""
    above = lineage(scope.outline.pieces[position].node, 3)
    is_long = len(name.split()) > 3 or 2 * len(name) > len(scope.title.text)
    if is_long or any(node.tag in ("li", "nav") for node in above):
        return False
    link = next((node for node in above if node.tag == "a"), None)
    looks_so = above[0].getprevious() is None if link is None else leads_to_maker(link)
    return looks_so or scope.distance_to(position) >= 0
