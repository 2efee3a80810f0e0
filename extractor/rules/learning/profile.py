"""Noting what the examples look like under the new rules, for the checks on later pages."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from extractor.dom.document import Document, Node
from extractor.dom.text import Piece
from extractor.dom.tree import is_larger, up_to, with_ancestors
from extractor.rules.conversions import opinion, reader_for, same
from extractor.rules.format import Checks, FieldCheck
from extractor.rules.html.applying import ENOUGH, first_element, own_part, watched_texts
from extractor.rules.html.checking import ANY, value_wording
from extractor.rules.html.finding import Found, Hit
from extractor.rules.html.paths import is_labelled
from extractor.rules.html.places import Places, step_of
from extractor.rules.layout import headings_of, lookalikes, outline, parents_of, strangers
from extractor.rules.learning.anchors import by_position, paths_to
from extractor.rules.patterns import wording
from extractor.rules.signals import is_plain, is_telling, labelled_field
from extractor.schemas import FieldSpec

_FREE_PLACE = 4
"""A place with this many wordings holds free text."""
_MAX_WORDINGS = 24
_AREA_SIZE, _OTHER_BLOCK_SIZE = 400, 25


@dataclass(slots=True)
class Card:
    """A record of an example, as the rules read it."""

    document: Document
    nodes: list[Node]
    founds: dict[str, Found]

    @property
    def values(self) -> dict[str, object]:
        return {name: found.value for name, found in self.founds.items() if found.value is not None}


def profile_listing(
    pages: Sequence[list[Card]], found: Sequence[list[list[Node]]], specs: Sequence[FieldSpec], strict: bool
) -> Checks:
    """`pages` has the records of each example, and `found` all that the records' path finds there."""
    checks = Checks(strict, _field_checks(specs, pages), one_list=all(len(parents_of(one)) == 1 for one in found))
    skipped, around = set[str](), Counter[str]()
    for cards, blocks in zip(pages, found, strict=True):
        document, firsts = cards[0].document, {card.nodes[0] for card in cards}
        others = [nodes for nodes in blocks if nodes[0] not in firsts] + [[n] for n in strangers(blocks, document)]
        skipped.update(outline(nodes, document) for nodes in others)
        around |= lookalikes(blocks, document)
    checks.skipped, checks.around = sorted(skipped), dict(around)
    headings = [headings_of(blocks) for blocks in found]
    checks.headings = headings[0] if all(each == headings[0] for each in headings) else []
    cards = [card for page in pages for card in page]
    places = [Places(card.nodes, card.document) for card in cards]
    _note_places(checks, cards, places, [list(each.texts()) for each in places])
    if strict:
        checks.places |= {place: [] for each in places for place in each.attributes()}
    checks.witnesses = _witnesses(specs, cards, [card.nodes for card in cards])
    return checks


def profile_detail(cards: list[Card], specs: Sequence[FieldSpec], strict: bool) -> Checks:
    checks = Checks(strict, _field_checks(specs, [cards]))
    for name, check in checks.fields.items():
        check.distinct, check.length = False, None
        _note_spot(check, [card.founds[name] for card in cards])
    if (watched := _area(cards, specs)) is None:
        return checks
    checks.area, areas = watched
    checks.ignored = _other_blocks(cards, areas)
    pairs = list(zip(cards, areas, strict=True))
    texts = [list(watched_texts(area, checks.ignored, card.founds, card.document)) for card, area in pairs]
    _note_places(checks, cards, [Places([area], card.document) for card, area in pairs], texts)
    checks.witnesses = _witnesses(specs, cards, [own_part(area, checks.ignored) for area in areas])
    return checks


def _field_checks(specs: Sequence[FieldSpec], pages: Sequence[list[Card]]) -> dict[str, FieldCheck]:
    return {spec.name: _field_check(spec, pages) for spec in specs if spec.name in pages[0][0].founds}


def _field_check(spec: FieldSpec, cards: Sequence[list[Card]]) -> FieldCheck:
    pages = [[card.founds[spec.name] for card in page] for page in cards]
    founds = [found for page in pages for found in page]
    read = [(found, found.text) for found in founds if found.text]
    fill = min(sum(found.value is not None for found in page) / len(page) for page in pages)
    check = FieldCheck(fill=fill if fill == 1 else min(round(fill, 2), 0.99))
    check.blanks = sorted({wording(found.hit.text) for found in founds if found.hit and found.value is None})
    if spec.many or not read:
        return check
    wordings = {shape for _, text in read if (shape := value_wording(text, spec)) is not None}
    in_prose = any(found.source and found.source.pattern for found, _ in read)
    check.wordings = sorted(wordings) if len(wordings) < (_FREE_PLACE if in_prose else _MAX_WORDINGS) else []
    check.single = not any(other.text != text for found, text in read for other in found.others)
    if spec.kind in ("text", "url"):
        values = [[found.value for found in page if found.value is not None] for page in pages]
        check.distinct = any(len(page) >= ENOUGH for page in values) and all(
            len(set(p)) >= 0.9 * len(p) for p in values
        )
    if spec.kind == "text":
        lengths = [len(found.value) for found, _ in read]
        check.length = (min(lengths), max(lengths)) if len(lengths) >= ENOUGH else None
        check.plain = all(is_plain(text) for _, text in read)
    return check


def _note_places(checks: Checks, cards: list[Card], places: list[Places], texts: list[list[tuple[str, Piece]]]) -> None:
    seen: defaultdict[str, dict[str, str]] = defaultdict(dict)
    holders: dict[str, set[str]] = {}
    prose = set[str]()
    for card, card_places, card_texts in zip(cards, places, texts, strict=True):
        held: defaultdict[str, set[str]] = defaultdict(set)
        for name, found in card.founds.items():
            for place in card_places.of_hit(found.hit) if found.hit and found.text else ():
                held[place].add(name)
                prose.update([place] if checks.fields[name].plain or checks.fields[name].length else [])
        for place, piece in card_texts:
            seen[place].setdefault(wording(piece.text), piece.text)
            holders[place] = holders.get(place, held[place]) & held[place]
    for place, wordings in seen.items():
        free = len(wordings) >= _FREE_PLACE or place in prose
        telling = [shape for shape, text in wordings.items() if is_telling(text) or labelled_field(text)]
        checks.places[place] = [ANY, *sorted(telling)[:_MAX_WORDINGS]] if free else sorted(wordings)
        for name in [name for name in checks.fields if name in holders[place]][:1]:
            checks.fields[name].places.append(place)


def _witnesses(specs: Sequence[FieldSpec], cards: list[Card], parts: list[list[Node]]) -> list[str]:
    pairs = list(zip(cards, parts, strict=True))
    return [
        spec.name
        for spec in specs
        if reader_for(spec)
        and all(same(opinion(spec, nodes, card.document), card.values.get(spec.name)) for card, nodes in pairs)
    ]


def _note_spot(check: FieldCheck, founds: list[Found]) -> None:
    """Where a field that is known by a class stands, if that was the same in all examples."""
    named = [found for found in founds if found.source and not is_labelled(found.source.path)]
    nodes = [found.hit.node for found in named if found.hit and found.value is not None and found.hit.node.get("class")]
    spots = {by_position(list(up_to(node, node.getroottree().getroot()))[::-1]) for node in nodes}
    if len(spots) == 1 and (spot := spots.pop()):
        siblings = (
            other for node in nodes for other in (node, *node.itersiblings(), *node.itersiblings(preceding=True))
        )
        check.spot, check.classes = spot, sorted(set(map(step_of, siblings)))[:_MAX_WORDINGS]


def _area(cards: list[Card], specs: Sequence[FieldSpec]) -> tuple[str, list[Node]] | None:
    """The block around the price, or else the first value, that takes in most values and stays small."""
    order = sorted(specs, key=lambda spec: spec.kind != "money")
    shown = [_value_nodes(card, order) for card in cards]
    if not all(shown):
        return None
    blocks = [node for node in shown[0][0].iterancestors() if node.tag != "html" and not is_larger(node, _AREA_SIZE)]
    blocks.sort(key=lambda block: -sum(block in node.iterancestors() for node in shown[0]))
    for block in blocks[:3]:
        for _, path in sorted(paths_to(Hit(block, ""), cards[0].nodes))[:40]:
            found = zip((first_element(path, card.nodes[0]) for card in cards), shown, strict=True)
            areas = [area for area, nodes in found if area is not None and area in nodes[0].iterancestors()]
            if len(areas) == len(cards) and areas[0] is block:
                return path, areas
    return None


def _value_nodes(card: Card, specs: Sequence[FieldSpec]) -> list[Node]:
    hits = (card.founds[spec.name].hit for spec in specs if spec.name in card.values)
    return [hit.node for hit in hits if hit and not hit.attribute and hit.node is not card.nodes[0]]


def _other_blocks(cards: list[Card], areas: list[Node]) -> list[str]:
    holding = with_ancestors(found.hit.node for card in cards for found in card.founds.values() if found.hit)
    children = [child for area in areas for child in area]
    large = {step_of(child) for child in children if is_larger(child, _OTHER_BLOCK_SIZE)}
    return sorted(large - {step_of(child) for child in children if child in holding})
