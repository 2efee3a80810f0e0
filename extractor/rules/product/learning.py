"""Widening a site's product rules by a page that the full reader has read, if they then read it alike."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import compress

from pydantic import BaseModel

from extractor.dom.document import Document, Node
from extractor.dom.looks import NO_TEXT_TAGS
from extractor.dom.text import text_of
from extractor.dom.tree import holds, is_larger, lineage, with_ancestors
from extractor.dom.urls import template_of
from extractor.extractors.product.scope import Scope
from extractor.extractors.product.sources import Sources
from extractor.extractors.result import Reading, Record
from extractor.navigation.breadcrumbs import trail_node
from extractor.rules.drift import Drift, quoted
from extractor.rules.product import blocks
from extractor.rules.product.applying import try_rules
from extractor.rules.product.format import ProductRules
from extractor.rules.product.stretches import stretches_of

MAX_ENTRIES = 4000
"""Of one site's rules in all. More means that its pages share no template."""
_MIN_CONSTANT_ELEMENTS = 5
_MIN_STRIP_PIECES = 4
_MIN_CARDS_PIECES = 10
_HEADINGS = 2
_MAX_STRETCHES = 12
_MAX_DIGESTS = 5000


def difference(ruled: Reading, full: Reading) -> str | None:
    """The first thing that the full reader has otherwise."""
    if full.kind != "detail" or len(full.records) != 1:
        return "the rules find a product, and the full reader does not"
    (ours,), (theirs,) = ruled.records, full.records
    for name in {**theirs.values, **ours.values}:
        if (mine := ours.values.get(name)) != (other := theirs.values.get(name)):
            return f"the rules give {quoted(mine)} for {name}, and the full reader {quoted(other)}"
    if ours.conflicts != theirs.conflicts:
        return "the rules and the full reader see other conflicts between the page's sources"
    return None


@dataclass
class Learner:
    """For one site."""

    schema: type[BaseModel]
    _names: dict[str, str] = field(default_factory=dict)
    """For each block with its digest, the product on whose page it was first seen."""

    def widen(
        self, old: ProductRules, document: Document, full: Reading, *, agree: bool = False
    ) -> ProductRules | None:
        """Rules that vouch for this page and read it as `full`, or None. `agree` says that the `old` ones do."""
        scope = document.memo(Sources).scope
        if scope is None:
            return None
        survey = _Survey(scope, full.records[0])
        name = full.records[0].values["name"]
        if len(self._names) > _MAX_DIGESTS:
            self._names.clear()
        constant = _outermost([block for block in survey.digests if self._names.setdefault(block, name) != name])
        rules = replace(
            old,
            url_patterns=old.url_patterns | {template_of(document.url)},
            titles=old.titles | {blocks.place_of(scope.title.node)},
            boilerplate=old.boilerplate | survey.boilerplate,
            strips=old.strips | survey.strips,
            constant=old.constant | constant,
            cards=old.cards | survey.cards,
        )
        while own := {one for node, one in blocks.find_blocks(rules, document)[1].items() if survey.needs(node, one)}:
            rules = replace(rules, kept=rules.kept | own)
        if len(rules.stretches) < _MAX_STRETCHES:
            left_out = (node for node, one in blocks.find_blocks(rules, document)[1].items() if one not in rules.strips)
            found = stretches_of(left_out, document.html)
            repeated = {one for one in found if self._names.setdefault(one, name) != name}
            rules = replace(rules, stretches=rules.stretches | repeated)
        if agree and rules == old:
            return old
        if sum(map(len, (rules.boilerplate, rules.strips, rules.constant, rules.features))) > MAX_ENTRIES:
            return None
        for candidate in dict.fromkeys(_ever_more_careful(rules)):
            with suppress(Drift):
                ruled = try_rules(candidate, document, self.schema)
                if difference(ruled.reading, full) is None:
                    return replace(candidate, features=candidate.features | ruled.features)
        return None


def _ever_more_careful(rules: ProductRules) -> Iterator[ProductRules]:
    yield rules
    yield replace(rules, seeks_cards=bool(rules.cards))
    yield replace(rules, seeks_cards=bool(rules.cards), keeps_constant=bool(rules.constant or rules.stretches))


def _outermost(found: list[str]) -> set[str]:
    places = {block.partition(" | ")[0] + "/" for block in found}
    return {block for block in found if not block.partition(" | ")[0].startswith(tuple(places))}


class _Survey:
    """The blocks of one page that did not bear on its product."""

    def __init__(self, scope: Scope, record: Record) -> None:
        self.boilerplate: set[str] = set()
        self.strips: set[str] = set()
        self.cards: set[str] = set()
        self.digests = [f"{blocks.SCRIPTS} | {blocks.digest_of(one)}" for one in blocks.data_scripts(scope.document)]
        self._scope, self._record = scope, record
        sources = scope.document.memo(Sources)
        nodes = [scope.title.node, trail_node(scope.document), *(one.node for one in record.evidence.values())]
        self._values = {node for node in nodes if node is not None}
        own = (node for entity in sources.entities for node in (entity.node, *entity.places.values()))
        self._holders = with_ancestors([*self._values, *(node for node in own if node is not None)])
        self._named, self._headed = scope.neighbours.named, set(scope.neighbours.headed_strips)
        self._idle: set[Node] = set()
        self._visit()

    def needs(self, node: Node, block: str) -> bool:
        """Whether leaving out a block that the rules know would take something from this page's product."""
        above = lineage(node)
        if node in self._holders or not self._values.isdisjoint(above):
            return True
        if f" | {blocks.DIGEST}" in block or not self._idle.isdisjoint(above):
            return False
        span = self._scope.outline.span(node)
        return not all(self._scope.foreign[span.start : span.stop])

    def _visit(self) -> None:
        scope, area = self._scope, set(self._record.nodes)
        pending = [(body, False, False) for body in scope.document.root.iterchildren("body")]
        while pending:
            node, in_area, in_boilerplate = pending.pop()
            span = scope.outline.spans.get(node)
            if span is None or node.tag in NO_TEXT_TAGS or node in self._values:
                continue
            in_boilerplate = in_boilerplate or self._named.get(node) is False
            if node not in self._holders:
                if self._is_set_apart(node, span, in_area, in_boilerplate):
                    self._idle.add(node)
                    continue
                if not in_area and is_larger(node, _MIN_CONSTANT_ELEMENTS) and self._says_nothing(node):
                    self.digests.append(f"{blocks.place_of(node)} | {blocks.digest_of(node)}")
            pending += ((child, in_area or node in area, in_boilerplate) for child in node)
        for piece in compress(scope.outline.pieces, scope.others):
            if any(map(str.isdigit, piece.text)) and self._idle.isdisjoint(piece.node.iterancestors()):
                self.cards.update(map(blocks.place_of, lineage(piece.node, 3)))

    def _is_set_apart(self, node: Node, span: range, in_area: bool, in_boilerplate: bool) -> bool:
        spans = self._scope.outline.spans
        if node in self._named or (in_boilerplate and len(node)):
            if self._scope.owns(node) and holds(node, "select", "input", "img"):
                return False  # It has no text of its own, so what it holds counts with the block around it.
            kind = self.strips if self._named.get(node) else self.boilerplate
            kind.add(f"{blocks.place_of(node)} | {blocks.names_of_block(node)}")
            return True
        if len(span) < _MIN_STRIP_PIECES or any(spans.get(child) == span for child in node):
            return False
        others, opening = self._scope.others[span.start : span.stop], blocks.opening_of(node)
        if opening.startswith(blocks.LINK) and all(others):
            is_strip = True
        else:  # The reader may not know the words of a heading that has nothing but cards under it.
            is_headed = len(span) > _MIN_CARDS_PIECES and all(others[_HEADINGS:]) and opening.startswith(blocks.TEXT)
            is_strip = (span in self._headed and bool(opening)) or (is_headed and not in_area)
        if not is_strip:
            return False
        self.strips.add(f"{blocks.place_of(node)} | {opening}")
        return True

    def _says_nothing(self, node: Node) -> bool:
        """Two products may share a specification, or the words under their images."""
        labels = self._record.values.get("attributes", {})
        text = text_of(node) if labels else ""
        is_small = len(self._scope.outline.span(node)) < _MIN_CARDS_PIECES
        is_near = is_small and abs(self._scope.distance(node)) <= 40 and holds(node, "img", "input", "select")
        return not is_near and not any(label in text and value in text for label, value in labels.items())
