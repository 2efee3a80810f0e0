"""The sources of a product's derived fields: its category, stock count, images, unit price and specification."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import islice

from extractor.dom.document import Document, Node
from extractor.dom.pairs import Pair, pairs_in
from extractor.dom.text import Piece, has_mark, join, mark_pattern, pieces_of
from extractor.dom.tree import is_inside, lineage
from extractor.extractors.fields import Candidate, Subject, on_lists_where
from extractor.extractors.product.markup import image_links
from extractor.extractors.product.neighbours import is_choice
from extractor.extractors.product.scope import Scope
from extractor.extractors.product.sources import Sources
from extractor.extractors.result import Evidence
from extractor.extractors.variants.markup import price_by_measure, stock_level
from extractor.extractors.variants.page import find_variants, lacks_variants
from extractor.locales import variants as words
from extractor.locales.listings import STRIP_HEADINGS
from extractor.navigation import urls
from extractor.navigation.breadcrumbs import category_path, trail_node
from extractor.pagination.steps import place_of
from extractor.records.labels import clean_sku
from extractor.records.links import link_away
from extractor.schemas import FieldSpec
from extractor.structured import Entity
from extractor.values.images import image_of
from extractor.values.money import Price, find_prices
from extractor.values.phrases import Phrases
from extractor.values.quantities import MAY_SHOW_STOCK_COUNT, MAY_SHOW_UNIT, stock_count_of, unit_around

MAX_IMAGES = 60
MAX_ATTRIBUTES = 200
MAX_ATTRIBUTE_LENGTH = 500
STOCK_REACH = 60
UNIT_REACH = 8
"""Pieces of text between the price and its unit price."""

_LABELS = Phrases(words.LABELS)
_GALLERY = mark_pattern("gallery", "thumbnails?", "thumbs", "product (?:images?|photos?|media)", "fotorama")
_SPECIFICATION = mark_pattern(
    r"spec\w*", "attributes?", "features?", "propert(?:y|ies)", r"characteristics?", "details"
)
_NOT_SPECIFICATION = mark_pattern("reviews?", "comments?", "size (?:chart|guide)", "shipping", "faq", "variations")
_SIZE_SUFFIX = re.compile(r"[-_](?:\d{2,4}x\d{0,4}|small|medium|large|thumb|thumbnail|grande|compact)(?:@\dx)?$")
_DIGIT = re.compile(r"\d")
_MAX_COUNT_LINE = 120
_PLAIN_NAMES = ("default", "original", "picture", "product")
_IMAGE_FILES = (".jpg", ".jpeg", ".png", ".webp", ".avif", ".gif")
_STRIPS = Phrases(STRIP_HEADINGS)


@lru_cache(maxsize=1)
def _may_show_unit(text: str) -> bool:
    return bool(MAY_SHOW_UNIT.search(text))


@on_lists_where(lambda document, _: document.memo(_list_category))
def category(subject: Subject, _: FieldSpec) -> Iterator[Candidate]:
    """The breadcrumbs of the product's page, or of a list that has no categories below it; else what is stated."""
    document = subject.document
    if not subject.is_detail:
        yield document.memo(_list_category), Evidence("page", node=trail_node(document))
        return
    scope = document.memo(Sources).scope
    names = subject.record.values.get("name", ""), scope.title.text if scope else ""
    yield category_path(document, *names), Evidence("page", node=trail_node(document))
    for entity in _entities(subject):
        if (text := entity.text("category")) and not text.isdecimal() and "://" not in text:
            yield " > ".join(part.strip() for part in text.split(">")), Evidence(entity.source, text)
    yield from ((pair.value, _evidence(pair)) for pair in _labelled(document, "category"))


def mpn(subject: Subject, _: FieldSpec) -> Iterator[Candidate]:
    for entity in (*_own_offers(subject), *_entities(subject)):
        yield clean_sku(entity.text("mpn")), Evidence(entity.source, entity.text("mpn"))
    yield from ((clean_sku(pair.value), _evidence(pair)) for pair in _labelled(subject.document, "mpn"))


@on_lists_where(lambda _, text: MAY_SHOW_STOCK_COUNT.search(text.lower()))
def stock_count(subject: Subject, _: FieldSpec) -> Iterator[Candidate]:
    """What the page shows comes first. A count that contradicts the product's availability is another thing's."""
    is_sold_out = subject.record.values.get("availability") == "OutOfStock"
    for count, evidence in _stock_counts(subject):
        if count is not None and (count == 0) == is_sold_out:
            yield count, evidence


def images(subject: Subject, _: FieldSpec) -> Iterator[Candidate]:
    """The markup's images, or those of the gallery if it has more."""
    document, main = subject.document, subject.record.values.get("image")
    marked = _distinct(document.resolve(link) for entity in _entities(subject)[:1] for link in image_links(entity))
    scope = document.memo(Sources).scope
    shown = _distinct(_gallery(scope)) if scope else []
    found = shown if len(shown) > len(marked) else marked
    yield found or ([main] if main else None), Evidence("page" if found is shown else "json-ld")


@on_lists_where(lambda _, text: _may_show_unit(text))
def unit_price(subject: Subject, _: FieldSpec) -> Iterator[Candidate]:
    yield from ((amount, evidence) for amount, _, evidence in _unit_prices(subject))


@on_lists_where(lambda _, text: _may_show_unit(text))
def unit(subject: Subject, _: FieldSpec) -> Iterator[Candidate]:
    if "unit_price" in subject.record.values:
        yield from ((measure, evidence) for _, measure, evidence in _unit_prices(subject))


def attributes(subject: Subject, _: FieldSpec) -> Iterator[Candidate]:
    """The lines of the product's tables and lists of facts, and the properties that its markup adds."""
    marks = cache(_marks_for_specification)
    pairs = [pair for pair in subject.document.memo(_pairs) if _is_specification(pair, marks)]
    found: dict[str, str] = {}
    for pair in pairs:
        found.setdefault(pair.label, pair.value)
    for entity in _entities(subject):
        for extra in entity.children("additionalProperty"):
            if (name := extra.text("name")) and (value := extra.text("value")):
                found.setdefault(name, " ".join(filter(None, (value, extra.text("unitText")))))
    kept = ((label, text) for label, text in found.items() if _meaning(label) not in ("offer", "stock"))
    yield dict(islice(kept, MAX_ATTRIBUTES)), Evidence("page" if pairs else "json-ld")


def variant_count(subject: Subject, _: FieldSpec) -> Iterator[Candidate]:
    found = find_variants(subject.document, subject.record)
    subject.document.remember(lacks_variants, not (found.own or found.linked or found.shortfall))
    yield found.count, Evidence("page")


def _entities(subject: Subject) -> list[Entity]:
    return subject.document.memo(Sources).entities


def _own_offers(subject: Subject) -> list[Entity]:
    """The only offer, or the one with the product's SKU."""
    entities = [one for entity in _entities(subject) for one in (entity, *entity.children("hasVariant"))]
    offers = [(offer, entity) for entity in entities for offer in entity.children("offers")]
    sku = subject.record.values.get("sku")
    own = [
        offer
        for offer, entity in offers
        if len(offers) == 1 or (sku and sku == (offer.text("sku") or entity.text("sku")))
    ]
    return own if len(own) == 1 else []


def _list_category(document: Document) -> str | None:
    """A list that has categories below it may hold their products too, and "New arrivals" holds those of any."""
    url = document.url
    path = category_path(document)
    if path is None or urls.kind_of_page(url) or _STRIPS.whole(path):
        return None
    stem = re.sub(r"[_-]c?\d+$", "", "".join(urls.folders_of(url)[-1:]))
    links = {href for link in document.root.iter("a") if stem in (href := link.get("href", ""))}
    below = (one for one in map(document.resolve, links) if one and urls.is_below(one, url))
    return None if any(not (urls.item_name(one)[1] or place_of(one).is_inside) for one in below) else path


def _pairs(document: Document) -> list[Pair]:
    scope = document.memo(Sources).scope
    if scope is None:
        return []
    return pairs_in([scope.outline.pieces[position] for position in scope.own_from(scope.title_span.stop)])


def _labelled(document: Document, meaning: str) -> Iterator[Pair]:
    return (pair for pair in document.memo(_pairs) if _meaning(pair.label) == meaning)


@lru_cache(maxsize=4096)
def _meaning(label: str) -> str | None:
    return _LABELS.whole(label)


def _evidence(pair: Pair) -> Evidence:
    return Evidence("page", f"{pair.label}: {pair.value}", pair.node)


def _is_specification(pair: Pair, marks: Callable[[Node], tuple[bool, bool]]) -> bool:
    if len(pair.value) > MAX_ATTRIBUTE_LENGTH or is_inside(pair.node, "label", "fieldset", "button"):
        return False
    above = lineage(pair.node, 7)
    speak_for, speak_against = zip(*map(marks, above), strict=True)
    if any(speak_against[:5]) or "?" in pair.label:
        return False
    is_listed = any(node.tag == "li" for node in above[:3]) and any(speak_for)
    return pair.form in ("cells", "column") or is_listed or any(speak_for[:3])


def _marks_for_specification(node: Node) -> tuple[bool, bool]:
    """Whether an element's names speak for one, and against. The lines of a table share most of their ancestors."""
    return has_mark(node, _SPECIFICATION), has_mark(node, _NOT_SPECIFICATION) or is_choice(node)


def _stock_counts(subject: Subject) -> Iterator[tuple[int | None, Evidence]]:
    document = subject.document
    if not subject.is_detail:
        yield from _counts_in(pieces_of(subject.record.nodes, document))
        return
    if scope := document.memo(Sources).scope:
        own = [piece for _, piece in sorted(scope.around(0, STOCK_REACH))]
        if any(count is not None for count, _ in _counts_in(own)):
            yield from _counts_in([piece for piece in own if not any(map(is_choice, lineage(piece.node, 4)))])
    for pair in _labelled(document, "stock"):
        yield int(pair.value[:9]) if pair.value.isdecimal() else stock_count_of(pair.value), _evidence(pair)
    yield from ((stock_level(offer), Evidence(offer.source)) for offer in _own_offers(subject))


def _counts_in(pieces: list[Piece]) -> Iterator[tuple[int | None, Evidence]]:
    """The number may have an element of its own: "Only <b>3</b> left"."""
    for place, piece in enumerate(pieces):
        if len(piece.text) < _MAX_COUNT_LINE and _DIGIT.search(piece.text):
            before = pieces[place - 1 : place] if place and not piece.new_line else []
            after = [one for one in pieces[place + 1 : place + 2] if not one.new_line]
            text = join([*before, piece, *after]) if piece.text.isdecimal() else piece.text
            yield stock_count_of(text), Evidence("page", text, piece.node)


def _unit_prices(subject: Subject) -> Iterator[tuple[object, object, Evidence]]:
    document = subject.document
    prices: list[Price] = []
    if not subject.is_detail:
        prices = find_prices(subject.record.nodes, document)
    elif (sources := document.memo(Sources)).scope and sources.shown:
        scope, at = sources.scope, sources.scope.place(sources.shown.price)
        is_shown = sources.shown.price.amount == subject.record.values.get("price")
        prices = [price for price in scope.prices if is_shown and abs(scope.place(price) - at) <= UNIT_REACH]
    for price in prices:
        if price.role == "unit" and not (price.piece and price.piece.struck):
            line = next((text for node in lineage(price.node, 3) if (text := _around(node, price, document))), None)
            yield price.amount, line, Evidence("page", price.raw, price.node)
            return
    for offer in _own_offers(subject) if subject.is_detail else ():
        if stated := price_by_measure(offer):
            yield stated["unit_price"], stated["unit"], Evidence(offer.source)


def _around(node: Node, price: Price, document: Document) -> str | None:
    before, found, after = join(pieces_of([node], document)).rpartition(price.raw)
    return unit_around(before, after) if found else None


def _gallery(scope: Scope) -> Iterator[str | None]:
    """Each image of the product's galleries, at the size that it links to."""
    document, is_gallery = scope.document, cache(partial(has_mark, pattern=_GALLERY))
    for node in scope.elements_near(120, 40, "img"):
        if not any(map(is_gallery, above := lineage(node, 6))):
            continue
        link = next((one for one in above[:4] if one.tag == "a"), None)
        if link is not None and link.get("href", "").partition("?")[0].lower().endswith(_IMAGE_FILES):
            yield document.resolve(link.get("href"))
        elif link is None or link_away(link, document) is None:
            yield image_of(node, document)


def _distinct(found: Iterable[str | None]) -> list[str]:
    """One URL for each image, where its sizes differ only in their folder, a suffix or the query."""
    kept: dict[str, str] = {}
    for url in found:
        if url and not (path := url.partition("?")[0].lower()).endswith(".svg"):
            stem = _SIZE_SUFFIX.sub("", path.rpartition("/")[2].rpartition(".")[0])
            is_telling = path.endswith(_IMAGE_FILES) and len(stem) > 5 and stem not in _PLAIN_NAMES
            kept.setdefault(stem if is_telling else path if path.endswith(_IMAGE_FILES) else url, url)
    return list(kept.values())[:MAX_IMAGES]
