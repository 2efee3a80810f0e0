"""Read pages by their slots: as lists of records or as one item each, whichever suits the schema better."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import median

from pydantic import BaseModel

from extractor.dom.document import Document, Node
from extractor.dom.locate import Passage
from extractor.dom.tables import Known, Tables
from extractor.dom.tree import lineage
from extractor.extractors.result import Evidence, PageKind, Reading, Record
from extractor.rules.learning.samples import SLOT
from extractor.schemas import FieldSpec, describe
from extractor.slots.fields import wanted_in
from extractor.slots.finder import find_slots
from extractor.slots.items import Item, as_products
from extractor.slots.kinds import MONEY, kinds_of
from extractor.slots.links import is_asked, is_own_link, own_urls
from extractor.slots.matching import Match, match
from extractor.slots.scoring import Encoder
from extractor.slots.values import Key
from extractor.values.conversions import convert

Group = list[list[Node]]

SLOTS = "slots"
_TITLE_WORTH = 0.7
_MAIN_LIST_WORTH = 0.7
"""What it counts for a group of records that it fills its page, where a well-matched field counts 1."""


@dataclass
class Assignment:
    """The items of some pages, with the slot that each field takes."""

    items: list[Item]
    matches: list[Match]
    fields: Sequence[FieldSpec]
    least: int = 2
    """Values that make an item. Any page has a title, so one seldom does."""

    @property
    def kind(self) -> PageKind:
        return "detail" if self.items[0].is_page else "listing"

    @property
    def keys(self) -> dict[str, set[Key]]:
        return {one.wanted.spec.name: one.chosen.slot.keys for one in self.matches if one.chosen}

    @property
    def worth(self) -> float:
        """How well the schema is filled."""
        return sum(min(one.chosen.score, 1) * one.chosen.slot.coverage for one in self.matches if one.chosen)

    def reading(self, document: Document) -> Reading:
        """One page's items."""
        own = [index for index, item in enumerate(self.items) if item.document is document]
        records = [record for index in own if (record := self._record(index)).values]
        asked = [spec for spec in self.fields if is_asked(spec)]
        sizes = [sum(spec.name in record.values for spec in asked) for record in records]
        whole = [
            size >= min(self.least, len(asked)) and all(spec.name in record.values for spec in asked if spec.required)
            for record, size in zip(records, sizes, strict=True)
        ]
        if 2 * sum(whole) < len(own) or not any(whole):
            return Reading("other", reader=SLOTS, note="no part of the page suits the schema")
        # A record that lacks a required field goes on, to be rejected where the user can see it.
        kept = [record for record, size in zip(records, sizes, strict=True) if size]
        note = f"no field was found in {len(own) - len(kept)} of {len(own)} blocks" if len(kept) < len(own) else ""
        return Reading(self.kind, kept, SLOTS, note=note)

    def _record(self, index: int) -> Record:
        item, title, price = self.items[index], None, ""
        record = Record({}, nodes=item.nodes)
        for one in self.matches:
            value = one.chosen.slot.values.get(index) if one.chosen else None
            if value and (typed := one.wanted.read(value, item.document)) is not None:
                record.values[one.wanted.spec.name] = typed
                record.evidence[one.wanted.spec.name] = Evidence(SLOT, value.text, value.node)
                title = value.node if one.wanted.title_weight else title
                price = price or (value.text if "money" in kinds_of(value.text) else "")
        for spec in self.fields if record.values else ():
            if urls := own_urls(spec, title, Passage(item.document, item.nodes, []), is_detail=item.is_page):
                record.values[spec.name], record.evidence[spec.name] = urls
            elif spec.kind == "currency" and (code := convert(price, spec, item.document)):
                record.values[spec.name], record.evidence[spec.name] = code, Evidence("page", price)
        return record


@dataclass(eq=False)
class SlotReader:
    """Matches one schema to pages."""

    schema: type[BaseModel]
    encoder: Encoder | None = None

    @cached_property
    def is_label(self) -> Known:
        return lru_cache(maxsize=8192)(lambda text: any(one.is_named_by(text) for one in wanted_in(self.schema)))

    def page(self, document: Document) -> Item:
        return Item(document, [document.root], self.is_label)

    def records(self, document: Document, group: Group) -> list[Item]:
        """Without the rows that are a table's headings."""
        marked, plain = Tables(), Tables(self.is_label)
        tables = marked if marked.cells_of(group[-1][0]) else plain
        rows = (nodes for nodes in group if not tables.is_heading_row(nodes[0]))
        return [Item(document, nodes, self.is_label, tables) for nodes in rows]

    def assign(self, items: list[Item], kept: Mapping[str, set[Key]] | None = None) -> Assignment:
        return Assignment(
            items, match(wanted_in(self.schema), find_slots(items), self.encoder, kept), describe(self.schema)
        )

    def _are_facts(self, records: Sequence[Item]) -> bool:
        """Whether they are rows of a label and a value: one starts with a field's name, and no other does."""
        starts = Counter(record.lines[0].text for record in records if 0 < len(record.lines) <= 3)
        return any(count == 1 and self.is_label(text) for text, count in starts.items())

    def best_list(
        self, detail: Assignment, document: Document, groups: Sequence[Group], main: Sequence[Group]
    ) -> Assignment | None:
        """The page's records, unless it suits the schema better as one item. `main` are the groups that fill it.

        A page that is a list is never one item merely because its records suit the schema badly.
        """
        if any(one.kind is MONEY for one in wanted_in(self.schema)):
            products = document.memo(as_products)
            cards = [one.nodes for one in products.records if one.nodes]
            if products.confident and products.kind == "listing" and cards:
                groups, main = [cards, *(group for group in groups if group != cards)], [cards]
            elif products.confident and products.kind == "detail":
                main = []
        listings = []
        for group in groups:
            items = self.records(document, group)
            is_long = len(items) >= (2 if group in main else 3)
            if is_long and not self._are_facts(items) and not _are_sections(items, detail):
                # Names with links are items too, if the page is a list of them and the schema asks for the link.
                least = 1 if group in main and any(map(is_own_link, detail.fields)) else 2
                listing = replace(self.assign(items), least=least)
                # A page's own sections fill it too, but they are uneven, and no label runs through them.
                listings.append((listing, group in main and (_are_alike(items) or _is_labelled(listing))))
        best, most = None, _worth_as_one(detail, document, [listing for listing, _ in listings])
        for listing, is_main in listings:
            if (worth := _worth_as_list(listing, document, is_main=is_main)) > most + (0.2 if best else 0):
                best, most = listing, worth
        return best


def _are_sections(records: Sequence[Item], detail: Assignment) -> bool:
    """Whether they are the template's blocks: most open with words that pages about other things have too."""
    title = next((one.chosen.slot for one in detail.matches if one.chosen and one.wanted.title_weight), None)
    own = next((index for index, item in enumerate(detail.items) if item.document is records[0].document), None)
    if title is None or own not in title.values:
        return False
    others = [detail.items[index] for index, value in title.values.items() if value.text != title.values[own].text]
    if len(others) < 2:
        return False
    shared = set.intersection(*({line.text for line in item.lines} for item in others))
    starts = {record.lines[0].text: record.lines[0] for record in records if record.lines}
    fixed = [line for text, line in starts.items() if text in shared]
    # Cards may open with a badge, and the rows of a table with the same months on every page.
    is_headed = sum(line.is_heading for line in fixed) >= 3
    return 2 * len(fixed) > len(starts) and (is_headed or (len(fixed) >= 3 and not _are_alike(records)))


def _is_labelled(listing: Assignment) -> bool:
    return any(one.chosen and one.chosen.is_named and one.chosen.slot.coverage > 0.6 for one in listing.matches)


def _are_alike(records: Sequence[Item]) -> bool:
    """Whether most have about as many lines as the usual one, as cards and rows do."""
    usual = median(sizes := [len(record.lines) for record in records])
    return 4 * sum(usual / 2 <= size <= 2 * usual for size in sizes) > 3 * len(sizes)


def _worth_as_list(listing: Assignment, document: Document, *, is_main: bool) -> float:
    if records := listing.reading(document).records:
        # One item's facts may be repeated for each of its formats or branches.
        count = len(listing.items) - len(records) + len({repr(record.values) for record in records})
        if is_main:
            return (listing.worth + _MAIN_LIST_WORTH) * min(count / 5, 1)
        return listing.worth * min(count / 12 + 0.3, 0.9)
    return is_main * (_TITLE_WORTH + (0.4 if listing.worth > 0.6 else -0.05))


def _worth_as_one(detail: Assignment, document: Document, listings: Sequence[Assignment]) -> float:
    """What the page offers as one item. A value does not count if it is just the first of a list of its like."""
    index = next(index for index, item in enumerate(detail.items) if item.document is document)
    worth = 0.0
    for place, one in enumerate(detail.matches):
        if one.chosen is None or index not in one.chosen.slot.values:
            continue
        having = (each for each in listings if (own := each.matches[place].chosen) and own.slot.coverage > 0.6)
        records = {node for listing in having for item in listing.items for node in item.nodes}
        nodes = (slot.values[index].node for slot in one.chosen.slot.places if not slot.is_a("title"))
        if any(records.isdisjoint(lineage(node)) for node in nodes):
            is_guess = not one.chosen.is_named and len(detail.items) == 1
            worth += _TITLE_WORTH if one.wanted.title_weight else min(one.chosen.score, 1) * (0.5 if is_guess else 1)
    return worth
