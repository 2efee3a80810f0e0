"""A schema to start from: the slots of some pages, each with a name and a type."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from extractor.dom.document import Document
from extractor.dom.tables import Tables
from extractor.rules.patterns import NUMBER
from extractor.schemas import load_schema
from extractor.schemas.inline import Column, json_schema
from extractor.slots.fields import wanted_in
from extractor.slots.finder import Slot, find_slots, prominent
from extractor.slots.items import Item
from extractor.slots.matching import match
from extractor.slots.reading import Group
from extractor.slots.words import content_words
from extractor.values.dates import parse_date

MAX_SLOTS = 30
_BY_KIND = {
    "money": "price",
    "date": "date",
    "phone": "phone",
    "email": "email",
    "web address": "website",
    "address": "address",
    "year": "year",
    "prose": "description",
}


@dataclass(frozen=True, slots=True)
class Suggestion:
    """`column` is None for a slot that no field's name would find: it takes an example."""

    slot: Slot
    column: Column | None


def suggest(documents: Sequence[Document], records: Group | None) -> list[Suggestion]:
    """For the `records` of the first page's list, or else for the pages as one item each."""
    tables = Tables()
    if records:
        items = [Item(documents[0], nodes, tables=tables) for nodes in records if not tables.is_heading_row(nodes[0])]
    else:
        items = [Item(document, [document.root]) for document in documents]
    slots = find_slots(items)
    title = max(slots, key=lambda slot: slot.title_score, default=None)
    columns: dict[Slot, Column] = {}
    best = prominent(slots, MAX_SLOTS)
    shown = [slot for slot in slots if slot is title or (slot in best and (slot.label or not slot.is_constant))]
    for slot in shown:
        name = _name(slot, is_title=slot is title)
        if name and all(name != column.name for column in columns.values()):
            columns[slot] = Column(name, _type(slot))
    if columns:
        matches = match(wanted_in(load_schema(json_schema("Item", columns.values()))), slots)
        found = {one.wanted.spec.key: one.chosen.slot for one in matches if one.chosen}
        columns = {slot: one for slot, one in columns.items() if one.name in found and found[one.name].overlaps(slot)}
    return [Suggestion(slot, columns.get(slot)) for slot in shown]


def _name(slot: Slot, *, is_title: bool) -> str:
    if slot.label or is_title:
        return "_".join(content_words(slot.label)[:4]) or "title"
    kind = next((name for kind, name in _BY_KIND.items() if slot.kinds[kind] > 70), "")
    numbered = slot.examples[0] if _type(slot) == "integer" else ""
    after_number = NUMBER.split(numbered)[-1]
    named = (text for text in (after_number, slot.hint, *slot.marks[:1]) if len(text.strip()) > 2)
    return kind or "_".join(word for word in content_words(next(named, ""))[:3] if word.isalpha())


def _type(slot: Slot) -> str:
    language = slot.items[0].document.language
    if all(len(text) <= 40 and parse_date(text, language) for text in slot.examples):
        return "date"
    if slot.kinds["boolean"] > 90:
        return "boolean"
    numbers = [NUMBER.findall(text) for text in slot.examples]
    if not all(len(found) == 1 for found in numbers) or slot.length > 30:
        return "string"
    if slot.kinds["money"] > 70:
        return "number"
    # Long numbers and those with a leading zero are codes. Words that vary around a number make a name.
    is_code = any(len(found[0]) > 9 or (found[0][0] == "0" and found[0][1:2].isdigit()) for found in numbers)
    if is_code or len({NUMBER.sub("", text).rstrip("s") for text in slot.examples}) > 1 or slot.title_score > 0.6:
        return "string"
    return "integer" if all(found[0].isdigit() for found in numbers) else "number"
