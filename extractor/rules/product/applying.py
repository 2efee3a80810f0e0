"""Reading a product's page by its template's rules: one parse, and a walk of the product's own part alone."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from lxml import etree
from pydantic import BaseModel

from extractor.dom.document import Document, Node
from extractor.dom.text import outline_of
from extractor.dom.tree import parse
from extractor.errors import PageRefused
from extractor.extractors.blocks import gone_reason
from extractor.extractors.fields import complete, declared_fields, derive
from extractor.extractors.product.scope import KnownLayout
from extractor.extractors.product.sources import Sources
from extractor.extractors.product.verdict import Detail
from extractor.extractors.result import Evidence, Reading, Record
from extractor.extractors.variants.page import lacks_variants
from extractor.records.links import canonical_link, remember_canonical_link
from extractor.rules.drift import Drift, quoted
from extractor.rules.product.blocks import SCRIPTS, data_scripts, digest_of, find_blocks, place_of
from extractor.rules.product.format import ProductRules
from extractor.rules.product.stretches import without_stretches
from extractor.structured.typed import bare

_PLACED_FIELDS = ("price", "regular_price", "availability")
_PRICE_AT = "price from "
_PAGE_WIDE_TAGS = ("script", "style", "meta", "link", "base")
_HOLDS_MARKUP = etree.XPath("boolean(descendant::*/@itemprop[. = 'aggregateRating' or . = 'offers'])")


@dataclass(frozen=True, slots=True)
class RuledPage:
    reading: Reading
    """It refers to no element, so it can leave its process."""
    features: frozenset[str]
    canonical: str | None
    language: str
    lacks_variants: bool

    def describe(self, page: Document) -> None:
        """Give the page what a crawl asks of every one, which would otherwise have it parsed."""
        remember_canonical_link(page, self.canonical)
        page.remember(lacks_variants, self.lacks_variants)
        page.language = self.language


def read_product(rules: ProductRules, page: Document, schema: type[BaseModel]) -> RuledPage:
    """The page's product. Raises Drift unless the rules vouch for it."""
    ruled = try_rules(rules, page, schema)
    if new := ruled.features - rules.features:
        raise Drift(f"no page so far had {quoted(min(new))}")
    return replace(ruled, features=frozenset())


def try_rules(rules: ProductRules, page: Document, schema: type[BaseModel]) -> RuledPage:
    """What the rules make of a page, known to them or not. Raises Drift if that is no product."""
    # A tree of its own, since it is cut.
    document = Document(page.html, page.url, currency=page.currency)
    document.encoding = page.encoding
    try:
        if rules.stretches and not rules.keeps_constant:
            document.root = parse(without_stretches(page.html, rules.stretches))
        return _read(rules, document, schema)
    except PageRefused as error:
        raise Drift(str(error)) from error
    finally:
        document.forget()


def _read(rules: ProductRules, document: Document, schema: type[BaseModel]) -> RuledPage:
    titles, blocks = find_blocks(rules, document)
    if not titles:
        raise Drift("the page has no title where the rules look")
    strips = _leave_out(rules, blocks, document)
    outline = outline_of(document)
    titles = sorted(
        (node for node in titles if 0 < len(outline.spans.get(node, ())) <= 12),
        key=lambda node: outline.spans[node].start,
    )
    sources = Sources(document, KnownLayout(titles, partial(_may_be_cards, rules)))
    document.remember(Sources, sources)
    detail = Detail(sources)
    if sources.scope is None or not detail.is_product or not (reading := detail.read()).records:
        raise Drift("the page does not show a product")
    if reason := gone_reason(document):
        raise Drift(reason)
    _check_markup(sources, strips)
    (record,) = derive(complete(reading, document, schema, declared_fields(schema)), document, schema).records
    features = frozenset([*detail.signals, f"certain: {detail.is_certain}", *_features(record, sources, schema)])
    evidence = {name: Evidence(one.source, one.raw) for name, one in record.evidence.items()}
    plain = Record(record.values, evidence, conflicts=record.conflicts)
    known = canonical_link(document), document.language, document.memo(lacks_variants)
    return RuledPage(replace(reading, records=[plain], reader="rules"), features, *known)


def _leave_out(rules: ProductRules, blocks: dict[Node, str], document: Document) -> list[Node]:
    """Cut the blocks from the tree, but for what in them speaks of the whole page. Gives the strips among them."""
    has_microdata, strips = "itemprop" in document.html, []
    for node, block in blocks.items():
        if block in rules.strips:
            strips.append(node)
        elif has_microdata and _HOLDS_MARKUP(node):
            continue
        stub, parent = node.makeelement(node.tag), node.getparent()
        assert parent is not None
        for inner in list(node.iter(*_PAGE_WIDE_TAGS)):
            if inner.get("itemprop") is None and next(inner.iterancestors("noscript", "template"), None) is None:
                inner.tail = None
                stub.append(inner)
        stub.tail = node.tail
        parent.replace(node, stub)
    if constant := rules.blocks.get(SCRIPTS):
        for script in data_scripts(document):
            if digest_of(script) in constant:
                script.text = None
    return strips


def _may_be_cards(rules: ProductRules, priced: list[Node]) -> bool:
    """Cards can be taken for the product's own only where its price is not at a place that cards never have."""
    places = set(map(place_of, priced)) if rules.cards else set()
    if places.isdisjoint(rules.cards):
        return False
    own = {place for place in places if f"{_PRICE_AT}{place}" in rules.features}
    return rules.seeks_cards or not own or not own.isdisjoint(rules.cards)


def _check_markup(sources: Sources, strips: list[Node]) -> None:
    """With the strips left out, the reader cannot see that markup of a similar name is a recommended product's."""
    assert sources.scope
    names = {bare(entity.text("name") or "") for entity in sources.entities} - {"", bare(sources.scope.title.text)}
    for strip in strips if names else ():
        text = bare(etree.tostring(strip, method="text", encoding="unicode", with_tail=False))
        if any(name in text for name in names):
            raise Drift("the markup may be that of a recommended product")


def _features(record: Record, sources: Sources, schema: type[BaseModel]) -> Iterator[str]:
    """What a page has that could make the full reader take it otherwise than the pages before."""
    assert sources.scope
    title = sources.scope.title
    yield f"title at {place_of(title.node)}, as in the head: {title.agreement > 0.3}"
    yield f"availability: {record.values.get('availability')}"
    yield from (f"an amount at {place_of(price.node)}" for price in sources.scope.prices)
    yield from (f"conflict on {conflict.partition(':')[0]}" for conflict in record.conflicts)
    for name in schema.model_fields:
        evidence = record.evidence.get(name)
        yield f"{name} in {evidence.source}" if evidence else f"no {name}"
        if evidence and evidence.node is not None and name in _PLACED_FIELDS:
            yield f"{name} from {place_of(evidence.node)}"
