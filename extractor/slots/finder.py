"""Slots: the places of a template that hold a value in each of its pages, or in each record of a list."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, takewhile
from statistics import fmean, median

from extractor.dom.document import Document, Node
from extractor.dom.regions import COMMENTS, FILTERS, FOOTER, MENU, MINI_CART, POPUP, RELATED, content_of, region_of
from extractor.dom.text import HEADING_TAGS, fold
from extractor.dom.tree import lineage
from extractor.rules.json.paths import leaves
from extractor.slots.items import Item, Shared
from extractor.slots.kinds import MONEY, Kind, kinds_of
from extractor.slots.parts import parts_of
from extractor.slots.values import Key, Value
from extractor.slots.words import tokens
from extractor.structured import entities

PAGES = 8
"""Pages that show what belongs to a template."""
_RECORDS = 60
SAMPLE = 10
"""Values by which a slot is judged."""
MAX_SPLIT = 80
"""Slots whose values are cut into parts, nearest to the title first."""
_TEMPLATE_SHARE = 0.7
_MIN_COVERAGE = 0.3
_NAMING_ATTRIBUTES = ("itemprop", "class", "id", "data-testid", "data-field", "data-label", "rel")
_LINK_NAME = re.compile(r"(?<=/)[A-Za-z_-]{3,20}(?=/.)|(?<=[?&])[A-Za-z_]{3,20}(?==)")
"""A link's folders and parameters say what it leads to: "/genre/drama", "?team=7"."""
_NOT_THE_ITEM = MENU | FOOTER | MINI_CART | POPUP | FILTERS | RELATED | COMMENTS
_MAX_MARKUP_VALUES = 500


@dataclass(eq=False, repr=False)
class Slot:
    """`values` are by the index of their item. `echoes` are other places that always show the same text."""

    keys: set[Key]
    values: dict[int, Value]
    items: Sequence[Item]
    whole: Slot | None = None
    """The slot from whose text this one is cut."""
    echoes: list[Slot] = field(default_factory=list)
    nearness: float = 1.0
    """From 1 beside the page's title to 0 far from it."""

    @cached_property
    def sample(self) -> dict[int, Value]:
        return dict(islice(self.values.items(), 0, None, len(self.values) // SAMPLE or 1))

    @cached_property
    def examples(self) -> list[str]:
        """Its first distinct texts."""
        return list(dict.fromkeys(value.text for value in self.sample.values()))

    @property
    def coverage(self) -> float:
        return len(self.values) / len(self.items)

    @property
    def is_constant(self) -> bool:
        return len(self.values) > 1 and len(self.examples) == 1

    @property
    def is_continued(self) -> bool:
        """A labelled value together with the lines after it."""
        return any(key[-1] == "continued" for key in self.keys)

    @property
    def is_list(self) -> bool:
        """It was found only as a list, so it suits only a field that holds several values."""
        return all(key[0] == "list" for key in self.keys)

    def is_a(self, key: str) -> bool:
        return any(one[0] == key for one in self.keys)

    def share(self, test: Callable[[Value], object]) -> float:
        return sum(bool(test(value)) for value in self.sample.values()) / len(self.sample)

    def mean(self, measure: Callable[[Value, Item], float], most: int | None = None) -> float:
        """Over its sampled values, or the first `most` of them, each with its item."""
        return fmean(measure(value, self.items[index]) for index, value in islice(self.sample.items(), most))

    def looks_like(self, kind: Kind | None) -> bool:
        return kind is not None and self.kinds[kind.name] > 50

    @cached_property
    def kinds(self) -> Counter[str]:
        """For each kind of value, the percentage of texts that look like it."""
        counts = Counter(kind for value in self.sample.values() for kind in kinds_of(value.text))
        return Counter({kind: 100 * count // len(self.sample) for kind, count in counts.items()})

    @cached_property
    def length(self) -> float:
        return median(len(value.text) for value in self.sample.values())

    @cached_property
    def label(self) -> str:
        return self._usual(value.label for value in self.sample.values())

    @cached_property
    def hint(self) -> str:
        return self._usual(value.hint for value in self.sample.values())

    @cached_property
    def marks(self) -> list[str]:
        """What the markup calls it: classes and ids of its own elements, and the names of equal meta values."""
        found = Counter(
            name
            for index, value in self.sample.items()
            for name in dict.fromkeys([*_own_names(value, self.items[index]), *_declared(value, self.items[index])])
        )
        return [name for name, count in found.items() if 2 * count >= len(self.sample)]

    @cached_property
    def tags(self) -> set[str]:
        """Of the elements around most of its values."""
        found = Counter(tag for value in self.sample.values() for tag in {str(n.tag) for n in lineage(value.node, 8)})
        return {tag for tag, count in found.items() if 2 * count > len(self.sample)}

    @cached_property
    def in_title(self) -> float:
        """The share of its values that their page's <title> repeats."""
        return self.mean(_is_in_title)

    @cached_property
    def is_boilerplate(self) -> bool:
        """In a button, or in a menu, a dialog or a block of other items that does not hold the page's content."""
        index, value = next(iter(self.sample.items()))
        item = self.items[index]
        size = len(item.outline.pieces) / 2
        around = takewhile(
            lambda node: node not in item.nodes and len(item.outline.span(node)) < size, lineage(value.node, 12)
        )
        return any(node.tag == "button" or (item.is_page and _is_apart(node, item)) for node in around)

    @property
    def places(self) -> list[Slot]:
        return [self, *self.echoes]

    @property
    def any_label(self) -> str:
        """Its own, or else that of an echo."""
        return next((place.label for place in self.places if place.label), "")

    @cached_property
    def title_score(self) -> float:
        """How much it looks like the name of its item, from 0 to about 1."""
        if self.is_a("link") or self.is_list or (self.is_constant and not self.items[0].is_page):
            return 0.0
        if not 1 < self.length <= 250 or self.share(Value.has_letters) < 0.6:
            return 0.0
        is_price = self.looks_like(MONEY) and self.length < 50
        if is_price or any(self.kinds[kind] > 50 for kind in ("date", "phone", "email")):
            return 0.0
        variety = min(len(self.examples) / len(self.sample) * 2, 1.0) * (0.3 if self.is_constant else 1)
        lines = [place for place in self.places if not place.is_a("block")]
        heading = max((_heading_weight(place) for place in lines), default=0.0)
        named = any({"title", "name", "headline"} & set(tokens(mark)[-1:]) for one in lines for mark in one.marks)
        if self.items[0].is_page:
            share = median(min(len(v.text) / (len(self.items[i].title) or 999), 1) for i, v in self.sample.items())
            opens = self.mean(lambda value, item: _squeezed(item.title).startswith(_squeezed(value.text)))
            score = 0.4 * heading + self.in_title * (0.15 + 0.2 * min(share * 2, 1)) + 0.1 * named
            score += 0.04 * min(len(self.echoes), 3) + 0.25 * opens
            # "Blue Door Review" is headed by a name and a word of the template, if the name also stands alone.
            score += 0.1 * (self.whole is None and any(_is_most_of_heading(echo) for echo in self.echoes))
            if all(place.whole is not None or place.is_a("title") for place in self.places):
                score -= 0.25 - 0.15 * opens * (not self.is_a("title"))
        else:
            is_first = self.mean(lambda value, item: value.position == item.outline.span(item.nodes[0]).start)
            score = 0.6 * bool(heading) + 0.4 * ("a" in self.tags) + 0.3 * named + 0.35 * is_first
            score += 0.2 * bool({"b", "strong", "dt", "th"} & self.tags) - 0.5 * (self.whole is not None or not lines)
        return max(score, 0.0) * (0.5 + 0.5 * variety) * (0.4 + 0.6 * self.coverage)

    def describe(self) -> str:
        """Its name for a person."""
        part = "" if self.whole is None else "part of "
        if self.any_label:
            return f'{part}"{self.any_label}"'
        if self.hint and not self.tags & HEADING_TAGS:
            return f'beside "{self.hint}"'
        tag = next(iter(self.values.values())).node.tag
        return f"{part}<{' '.join([str(tag), *self.marks[:1]])}>"

    def overlaps(self, other: Slot) -> bool:
        """Whether, in most items that have both, one's text holds the other's."""
        return self._mostly(lambda ours, theirs: ours in theirs or theirs in ours, other)

    def equals(self, other: Slot) -> bool:
        return not (self.label and other.label and self.label != other.label) and self._mostly(str.__eq__, other)

    def _mostly(self, test: Callable[[str, str], bool], other: Slot) -> bool:
        results = [test(value.text, other.values[i].text) for i, value in self.sample.items() if i in other.values]
        return 2 * sum(results) > len(results)

    def _usual(self, texts: Iterable[str]) -> str:
        ((text, count),) = Counter(texts).most_common(1)
        return text if 2 * count >= len(self.sample) else ""


def find_slots(items: Sequence[Item]) -> list[Slot]:
    """The slots of pages of one template, or of the records of one list, in page order. One page gives guesses."""
    first = items[: PAGES if items[0].is_page else _RECORDS]
    texts = _shared([{line.text for line in item.lines} for item in first], _TEMPLATE_SHARE) if items[1:] else set()
    names = _shared([item.names for item in first], 0.5 if items[0].is_page else 0)
    shared = Shared(texts, names, _shared([{one.label for one in item.labelled.values()} - {""} for item in first], 0))
    by_key: defaultdict[Key, dict[int, Value]] = defaultdict(dict)
    for index, item in enumerate(items):
        for key, value in item.values(shared).items():
            by_key[key][index] = value
    slots = [slot for slot in _distinct(by_key.items(), items) if _is_slot(slot, texts)]
    _set_nearness(slots, items)
    for whole in sorted(slots, key=lambda slot: -max(slot.nearness, slot.is_a("title"), bool(slot.label)))[:MAX_SPLIT]:
        if not (whole.is_a("link") or whole.is_list):
            cut = (((*key, own), part) for key, part in parts_of(whole.values).items() for own in whole.keys)
            parts = [part for part in _distinct(cut, items) if len(part.values) >= 0.5 * len(whole.values)]
            for part in parts:
                part.whole, part.nearness = whole, whole.nearness
            if any(part.is_a("inner") for part in parts):
                slots.remove(whole)
                for part in parts:
                    part.whole = None
            slots += [part for part in parts if not part.is_constant or not whole.is_a("title")]
    slots = _with_echoes(slots)
    _set_nearness(slots, items)
    return sorted(slots, key=lambda slot: median(value.position for value in slot.sample.values()))


def prominent(slots: Sequence[Slot], count: int) -> list[Slot]:
    """The whole values that most look like facts about their item, best first."""
    compound = ("block", "list", "link", "title")
    whole = (slot for slot in slots if not (slot.whole or slot.is_continued or any(map(slot.is_a, compound))))

    def rank(slot: Slot) -> float:
        return slot.nearness + slot.coverage + slot.in_title + 0.5 * bool(slot.label) - 0.7 * slot.is_constant

    kept: list[Slot] = []
    for slot in sorted(whole, key=rank, reverse=True)[: 4 * count]:
        if len(kept) < count and not slot.is_boilerplate and not any(map(slot.equals, kept)):
            kept.append(slot)
    return kept


def _shared(sets: Sequence[set[str]], share: float) -> set[str]:
    counts = Counter(member for members in sets for member in members)
    return {member for member, count in counts.items() if count >= max(share * len(sets), min(2, len(sets)))}


def _distinct(keyed: Iterable[tuple[Key, dict[int, Value]]], items: Sequence[Item]) -> list[Slot]:
    """One slot for keys that find the same texts in the same places."""
    slots: dict[object, Slot] = {}
    for key, values in keyed:
        signature = tuple((index, value.node, value.text, value.hint) for index, value in values.items())
        slots.setdefault(signature, Slot(set(), values, items)).keys.add(key)
    return list(slots.values())


def _is_slot(slot: Slot, template_texts: set[str]) -> bool:
    count = len(slot.items)
    if slot.is_a("label"):
        # What stands before the colon in one title is no label.
        return len(slot.values) > 1 or count == 1 or not (slot.tags & HEADING_TAGS or slot.length > 80)
    if len(slot.values) < min(count, 2) or (slot.coverage < _MIN_COVERAGE and slot.items[0].is_page):
        return False
    if "h1" not in slot.tags and slot.share(lambda value: value.is_labelled_elsewhere) > 0.6:
        return False
    if slot.is_constant:
        return not slot.is_a("link") and not slot.is_boilerplate and slot.items[0].is_page
    # A place that holds now a label, now a value, is not one place of the template.
    fixed = {value.text for value in slot.sample.values() if value.text in template_texts}
    return len(fixed) < 2 or bool(slot.hint)


def _set_nearness(slots: list[Slot], items: Sequence[Item]) -> None:
    """An item's facts follow its title. What is far below, or above it, is more often about something else."""
    if not items[0].is_page:
        return
    shown = [slot for slot in slots if not slot.is_a("title") and (slot.in_title or slot.tags & HEADING_TAGS)]
    title = max(shown, key=lambda slot: slot.title_score, default=None)
    anchor = title and max(title.places, key=lambda place: (not place.is_a("title"), _heading_weight(place)))
    starts = {index: value.position for index, value in anchor.values.items()} if anchor else {}
    usual = median(starts.values()) if starts else 0
    for slot in slots:
        gaps = (median(v.position - starts.get(i, usual) for i, v in place.sample.items()) for place in slot.places)
        slot.nearness = max(1 / (1 + (gap / 50 if gap >= 0 else -gap / 10)) for gap in gaps)


def _with_echoes(slots: list[Slot]) -> list[Slot]:
    """Places that show the same texts are one slot, if the texts are too many or too long to agree by chance."""
    groups: defaultdict[object, list[Slot]] = defaultdict(list)
    for slot in slots:
        is_telling = len(slot.examples) > 2 or (slot.length > 8 and not slot.label)
        texts = tuple((index, _without_accents(value.text)) for index, value in slot.values.items())
        groups[texts if is_telling else slot].append(slot)
    for group in groups.values():
        group.sort(key=_drawbacks)
        group[0].echoes = group[1:]
        vars(group[0]).pop("title_score", None)
    return [group[0] for group in groups.values()]


def _drawbacks(slot: Slot) -> tuple[float, ...]:
    """As the one place that stands for its echoes; the gravest first."""
    is_part, hidden = slot.whole is not None, slot.share(lambda value: value.is_hidden)
    return is_part, slot.is_list, slot.is_boilerplate, slot.is_a("title"), hidden, not slot.label, -slot.nearness


def _is_apart(node: Node, item: Item) -> bool:
    return bool(region_of(node) & _NOT_THE_ITEM) and node not in content_of(item.document)


def _heading_weight(slot: Slot) -> float:
    return 1.0 if "h1" in slot.tags else 0.6 if "h2" in slot.tags else 0.4 if slot.tags & HEADING_TAGS else 0.0


def _is_most_of_heading(slot: Slot) -> bool:
    if slot.whole is None or "h1" not in slot.tags:
        return False
    return slot.length > 0.6 * slot.whole.length and slot.whole.examples[0][-1].isalpha()


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))


def _is_in_title(value: Value, item: Item) -> bool:
    return bool(item.title) and len(value.text) > 2 and _squeezed(value.text) in _squeezed(item.title)


def _squeezed(text: str) -> str:
    return "".join(tokens(text))


def _own_names(value: Value, item: Item) -> Iterable[str]:
    """The names of the value's element, and of those around it that hold little else."""
    size = len(item.outline.span(value.node))
    links = (node for node in (*lineage(value.node, 2), value.node.find("a")) if node is not None and node.tag == "a")
    for link in islice(links, 1):
        yield from _LINK_NAME.findall(link.get("href", "")[:200].rpartition("//")[2])[:4]
    if value.members and len(value.node) > 1 and (shared := value.node[0].get("class")) == value.node[-1].get("class"):
        yield from (shared or "").split()[:6]
    for node in lineage(value.node, 3):
        if node in item.nodes or (node is not value.node and len(item.outline.span(node)) > size + 2):
            break
        yield from (name for key in _NAMING_ATTRIBUTES for name in node.get(key, "").split()[:6])
        if node.tag in ("address", "time"):
            yield "date" if node.tag == "time" else "address"


def _declared(value: Value, item: Item) -> list[str]:
    return item.document.memo(_declared_names).get(value.text.casefold(), []) if len(value.text) > 2 else []


def _declared_names(document: Document) -> dict[str, list[str]]:
    """What <meta> tags and structured data call each text."""
    names: defaultdict[str, list[str]] = defaultdict(list)
    for meta in document.root.iter("meta"):
        if name := meta.get("itemprop") or meta.get("property") or meta.get("name"):
            names[fold(meta.get("content", "")).casefold()].append(name.rpartition(":")[2])
    found = (leaf for entity in entities(document) for leaf in leaves(entity, depth=3))
    for steps, text in islice(found, _MAX_MARKUP_VALUES):
        path = [step for step in steps if isinstance(step, str)]
        if path and not path[-1].startswith("@"):
            names[fold(str(text)).casefold()].append(path[-2] if path[1:] and path[-1] == "name" else path[-1])
    return names
