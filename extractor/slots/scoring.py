"""How well a slot suits a field: by what the page calls it, by how its values look, and by where it stands."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Protocol

from extractor.locales.lists import phrases, table_of, word_set
from extractor.rules.patterns import NUMBER
from extractor.slots.fields import MAX_EMBEDDED, Wanted
from extractor.slots.finder import Slot
from extractor.slots.items import MAX_REPEATS, Item
from extractor.slots.kinds import ADDRESS, DATE, MONEY, NUMERIC_KINDS, PHONE, PLACE, POSTCODE, PROSE, WEB
from extractor.slots.values import Value
from extractor.slots.words import (
    STOP_WORDS,
    content_words,
    name_similarity,
    names_another_thing,
    share_found,
    tokens,
)
from extractor.values.amounts import parse_amount
from extractor.values.money import find_prices

_PRICE_LABELS = set(map(content_words, phrases(table_of("labels.product")["price"])))
_LIST_PRICE_LABELS = set(map(content_words, phrases(table_of("labels.product")["regular_price"])))
_COUNTING = word_set("number count total amount code")
_MAX_TEXTS = 60
_DEAR_SAMPLE = 3
"""Values of a slot that are put to the built-in readers."""
_EXCLUSIVE_KINDS = ("money", "date", "phone", "email", "web address", "address")


class Encoder(Protocol):
    """Compares short texts by their meaning."""

    def similarities(self, queries: Sequence[str], texts: Sequence[str]) -> list[list[float]]:
        """The cosine of each query with each text."""


class Scorer:
    """Scores the slots of one template. About 1 is a label that says the field's name."""

    def __init__(self, wanted: Sequence[Wanted], slots: Sequence[Slot], encoder: Encoder | None) -> None:
        self._by_label: dict[tuple[Wanted, str], float] = {}
        self._by_value: dict[tuple[Wanted, str], float] = {}
        self._has_price = any(one.kind is MONEY and not one.specific for one in wanted)
        usual = [slot for slot in slots if slot.coverage > 0.6 and not slot.is_constant and slot.items[0].is_page]
        usual.sort(key=lambda slot: (-slot.nearness, slot.length))
        kinds = {one.kind for one in wanted} - {DATE, ADDRESS}
        self._nearest = {kind: next((slot for slot in usual if slot.looks_like(kind)), None) for kind in kinds}
        prices = [slot for slot in slots if self._has_price and slot.looks_like(MONEY) and _may_be_price(slot)]
        self._to_pay = {slot: share for slot in prices if (share := slot.mean(_is_products_price, _DEAR_SAMPLE))}
        titles = (slot for slot in slots if slot.title_score > 0.6)
        self._title = max(titles, key=lambda slot: slot.title_score, default=None)
        if encoder and wanted:
            self._embed(wanted, slots, encoder)

    def score(self, wanted: Wanted, slot: Slot) -> float:
        if _is_template_text(wanted, slot) or not _has_form(wanted, slot):
            return 0.0
        named = self.name_score(wanted, slot)
        look = _look(wanted, slot, named)
        if not wanted.specific and slot.looks_like(wanted.kind):
            look += self._price_score(slot) if wanted.kind is MONEY else 0
            look += 0.15 * (slot is self._nearest.get(wanted.kind))
        meaning = self._meaning(wanted, slot, named)
        title = wanted.title_weight * min(0.35 + slot.title_score, 1.4) if slot.title_score else 0
        if title and self._has_price:
            title += 0.4 * slot.mean(lambda value, item: value.text == item.product.get("name"), _DEAR_SAMPLE)
        if max(named + look + meaning, title) < 0.1 or (readable := _readable(wanted, slot)) < 0.5:
            return 0.0
        if wanted.title_weight:
            # "Name:" also stands in contact boxes and forms, so on a page it needs to look like a title too.
            named *= 0.75 if slot.items[0].is_page and wanted.title_weight > 0.9 else 1
            title -= 0.4 * slot.is_boilerplate
            title += 0.25 * named + (0.3 if wanted.title_weight < 0.9 else 0) * meaning
            return max(title, named + look + _standing(wanted, slot))
        taken_for_title = 0.4 * (named < 0.5 and self._is_title(slot))
        return (named + look + meaning + _standing(wanted, slot) - taken_for_title) * (0.5 + 0.5 * readable)

    def _price_score(self, slot: Slot) -> float:
        """Among a page's amounts, the one to pay is near the title, always there, and not one of a list."""
        other = slot.mean(partial(_other_price, has_rival=bool(self._to_pay)), _DEAR_SAMPLE)
        score = 0.25 * self._to_pay.get(slot, 0) - 0.45 * other + 0.5 * (slot.nearness - 1)
        return score - 0.6 * (1 - slot.coverage) - 0.25 * slot.share(lambda value: value.repeats > 2)

    def _is_title(self, slot: Slot) -> bool:
        return self._title is not None and slot.length > 0.6 * self._title.length and slot.overlaps(self._title)

    def _is_in_name(self, slot: Slot) -> bool:
        names = self._title.values if self._title else {}
        pairs = ((value.text, names[index].text) for index, value in slot.sample.items() if index in names)
        return 2 * sum(set(tokens(text)) <= set(tokens(name)) for text, name in pairs) > len(slot.sample)

    def name_score(self, wanted: Wanted, slot: Slot) -> float:
        """By its label, the words beside it, and its markup. Two that agree count more than one."""
        fits, scores = slot.looks_like(wanted.kind), [0.0, 0.0, 0.0]
        for place in slot.places:
            for index, weight, texts in (
                (0, 1.0, [place.label]),
                (1, 0.95 if place.whole else 0.6 if place.is_constant else 0.85, [place.hint]),
                (2, 0.8, place.marks),
            ):
                for text in filter(None, texts):
                    similarity = _says(wanted, text, fits, is_markup=index == 2)
                    similarity = max(similarity, self._by_label.get((wanted, text), 0.0) * (0.7 if index else 1))
                    if index < 2 and not fits and _is_about_another_thing(wanted, text, slot):
                        similarity *= 0.5
                    scores[index] = max(scores[index], weight * similarity)
        best, second, _ = sorted(scores, reverse=True)
        return best + 0.1 * second

    def _meaning(self, wanted: Wanted, slot: Slot, named: float) -> float:
        """Whether the values themselves are such things: "Ghent" and "Porto" are towns."""
        cosines = [self._by_value[key] for text in _embedded(slot) if (key := (wanted, text)) in self._by_value]
        is_member = slot.share(lambda value: value.repeats > MAX_REPEATS) > 0.5 and not slot.in_title
        if not cosines or (not slot.label and (slot.length < 3 or is_member)):
            return 0.0
        if not slot.label and len(slot.values) > 1 and slot.share(lambda value: _echoes_schema(wanted, value)) > 0.7:
            return 0.0  # What is near to the field is then a word of the template.
        meaning = min(max(sum(cosines) / len(_embedded(slot)) - 0.22, 0) * 2.8, 0.7)
        meaning *= slot.share(Value.has_letters)
        if not (slot.label or wanted.title_weight or wanted.is_agent or wanted.synonyms) and self._is_in_name(slot):
            return 0.0  # The words of an item's name are near to every field of its kind.
        if slot.is_constant and not slot.label and slot.share(lambda value: value.repeats > 1) > 0.5:
            meaning *= 0.7  # One of a row of tabs, whose words are all about the site's subject.
        return meaning * (0.4 if slot.label and named < 0.3 else 1 - 0.6 * min(named, 1))

    def _embed(self, wanted: Sequence[Wanted], slots: Sequence[Slot], encoder: Encoder) -> None:
        """Encoding is the dear part, so only the likelier labels and values are compared."""
        ranked = sorted(
            slots, key=lambda slot: -slot.nearness - slot.coverage - 0.5 * bool(slot.label) + 0.3 * slot.is_constant
        )
        names = (text for slot in ranked if not slot.is_constant or slot.label for text in (slot.label, slot.hint))
        labels = list(dict.fromkeys(filter(None, names)))[:_MAX_TEXTS]
        short = (
            slot for slot in ranked if slot.length <= MAX_EMBEDDED and not (slot.is_a("link") or slot.is_boilerplate)
        )
        values = list(dict.fromkeys(text for slot in short for text in _embedded(slot)))[: 2 * _MAX_TEXTS]
        queries = [text for one in wanted for text in (" ".join(one.name), one.query)]
        rows = encoder.similarities(queries, [*labels, *values])
        cosines = {one: list(map(max, *rows[2 * index : 2 * index + 2])) for index, one in enumerate(wanted)}
        for place, text in enumerate([*labels, *values]):
            for one in wanted:
                # Everything on a page is about its subject. What counts is to be nearer to one field than to the rest.
                rival = max((cosines[other][place] for other in wanted if other is not one), default=0.0)
                cosine = cosines[one][place] - max(rival - cosines[one][place] + 0.05, 0)
                if place < len(labels):
                    # A shared word makes any two texts alike, and has been counted already.
                    floor = 0.6 if share_found(one.name, tokens(text)) else 0.3
                    self._by_label[one, text] = min(max(cosine - floor, 0) * 1.6, 0.6)
                elif one.kind in (None, PLACE) and one.spec.kind == "text":
                    self._by_value[one, text] = cosine


def could_fill(wanted: Wanted, slot: Slot) -> bool:
    """Whether nothing in the form of its values rules a slot out."""
    if wanted.kind in (DATE, MONEY) and not slot.looks_like(wanted.kind):
        return False
    return _look(wanted, slot, named=0) > -0.2 and _readable(wanted, slot) >= 0.5


def _has_form(wanted: Wanted, slot: Slot) -> bool:
    """A list is no single value, and a list's heading, with the switches beside it, is not the list."""
    if not wanted.spec.many:
        return not slot.is_list
    return slot.share(lambda value: any(map(wanted.is_named_by, value.as_list()[:1]))) <= 0.5


def _is_template_text(wanted: Wanted, slot: Slot) -> bool:
    """A text that every page has may be a value that they share.

    A sentence is not, nor one of a row of options, nor the field's own word.
    """
    if not slot.is_constant or slot.label or wanted.title_weight:
        return False
    text = slot.examples[0]
    is_sentence = not slot.hint and any(word.isalpha() and word.islower() for word in text.split()[1:])
    is_option = slot.share(lambda value: value.repeats > 2) > 0.5 and bool(slot.hint) and slot.nearness < 0.8
    return is_sentence or is_option or share_found(wanted.name, tokens(text)) > 0.4


def _echoes_schema(wanted: Wanted, value: Value) -> bool:
    """It only says what the items are, as "Restaurants", or has the field's word for another thing: "Company tools"."""
    words = content_words(value.text)
    if share_found(words, wanted.subject) == 1 or names_another_thing(wanted.name, value.text, wanted.allowed):
        return True
    return 0.4 < share_found(wanted.name, words) < 0.6  # "3095 ratings" is no MPAA rating


def _embedded(slot: Slot) -> list[str]:
    """Numbers say little to an encoder, but their units do."""
    texts = (" ".join(NUMBER.sub(" ", text[:MAX_EMBEDDED]).split()) for text in slot.examples[:3])
    return list(dict.fromkeys(text for text in texts if any(map(str.isalpha, text))))


@lru_cache(maxsize=16384)
def _says(wanted: Wanted, text: str, fits_kind: bool, *, is_markup: bool) -> float:
    """How well a label or a class name says the field."""
    words, kind = content_words(text), wanted.kind
    if is_markup:
        # Class names carry prefixes that mean nothing, and end in what they name.
        words = words[-len(wanted.name) - 1 :]
    allowed = wanted.allowed | ({words[0]} if is_markup and words[1:] else set())
    score = name_similarity(wanted.name, words, allowed)
    if wanted.head and wanted.head != wanted.name:
        score = max(score, 0.85 * name_similarity(wanted.head, words, allowed | set(wanted.name)))
    if len(wanted.head) > 2 and set(wanted.name) < set(wanted.head):
        score *= 0.5 + 0.5 * share_found(wanted.head, words)  # "Year, make and model" is more than "Model"
    if kind and wanted.specific and not share_found(wanted.specific, words):
        score *= 1 if set(words) <= allowed else 0.3  # "Date of birth" is no date of publication
    if kind and not wanted.specific and kind is MONEY:
        score *= score  # Pages show many prices, and the one to pay seldom needs a qualifier.
    score = max(score, wanted.synonyms.get(words, 0.0))
    if kind and fits_kind and wanted.specific:
        score = max(score, 0.9 * name_similarity(wanted.specific, words, allowed))
    if kind and not kind.words.isdisjoint(words) and set(wanted.specific) <= kind.members:
        share = 0.75 if not wanted.specific or not kind.is_strict else 0.4
        score = max(score, share * (0.3 + 0.7 * share_found(words, allowed) ** 2))
    if wanted.is_agent and tokens(text) == ("by",):
        score = max(score, 0.6)
    return 0.0 if set(words) <= STOP_WORDS and not wanted.is_agent and words != wanted.name else score


def _is_about_another_thing(wanted: Wanted, label: str, slot: Slot) -> bool:
    """Beside a text field's name only. A value of another type is borne out by its form."""
    is_english = slot.items[0].document.language[:2] in ("", "en")
    if not is_english or wanted.spec.kind != "text" or content_words(label) in wanted.synonyms:
        return False
    # "Number of pages" and "ISBN number" are the things themselves, but "Manufacturer number" is no manufacturer.
    return names_another_thing(wanted.name, label, wanted.allowed | (set() if wanted.is_agent else _COUNTING))


def _look(wanted: Wanted, slot: Slot, named: float) -> float:
    """What the form of the values says for the field, or against it."""
    kind, spec = wanted.kind, wanted.spec
    score = -0.5 * (slot.is_a("link") and kind is not WEB)
    if slot.length > (70 if kind is PLACE else 150) and kind is not PROSE and not spec.many:
        score -= 0.25
    if slot.is_a("number") and spec.kind == "text" and (kind is MONEY or kind not in NUMERIC_KINDS):
        score -= 0.35
    if spec.kind == "enum":
        return score + 0.55
    if kind is None:
        others = max(slot.kinds[name] for name in _EXCLUSIVE_KINDS)
        is_number = slot.share(Value.has_letters) < 0.5
        # A bare number is no person or firm: "Published: 1998". But a "diameter" is no agent, and is named in full.
        score -= (0.4 if named >= 1 else 0.7) * (is_number and wanted.is_agent)
        # The page calls it something else, so a meaning that is merely near, as "Material" is to color, will not do.
        return score - 0.3 * (others > 50 and named < 0.9) - 0.1 * (bool(slot.label) and named < 0.5)
    share = slot.kinds[kind.name] / 100
    if kind is PLACE and slot.share(lambda value: value.text[0].isdigit()) > 0.5 and slot.kinds["address"] < 50:
        return score - 0.7
    if share < 0.5 and spec.kind != "url":
        others = max(slot.kinds[name] for name in _EXCLUSIVE_KINDS if name != kind.name)
        lacks_digits = kind in (DATE, *NUMERIC_KINDS) and not any(NUMBER.search(text) for text in slot.examples)
        return score - (0.7 if kind.is_strict or lacks_digits else 0.3 if others > 50 and kind is not ADDRESS else 0)
    weight = kind.weight * (1 if not wanted.specific else 0.4 if kind in (MONEY, WEB) else 0.9)
    if named < 0.3 and (slot.label or slot.is_a("link")):
        # The page says that it is something else. Only a field that asks for any such value may take it.
        weight *= 0.2 if wanted.specific or slot.is_a("link") else 0.75
    if not kind.members.isdisjoint(set(tokens(slot.label)) - wanted.allowed - set(wanted.name)) and kind.is_strict:
        score -= 0.4  # A fax is no phone.
    if kind.name == "phone":
        score -= 0.15 * (slot.length > 24)
    if kind is MONEY and content_words(slot.label or slot.hint) in _LIST_PRICE_LABELS:
        score += 0.15 * (not wanted.specific)  # It is a price of the item, which an unknown label may not be.
    if kind is ADDRESS:
        score += 0.2 * slot.share(lambda value: POSTCODE.search(value.text))
        score -= 0.3 * slot.share(lambda value: PHONE.search(value.text))
    return score + share * weight * (1 - 0.6 * min(named, 1))


def _is_products_price(value: Value, item: Item) -> bool:
    """Whether it is the price that the built-in product extractor gives."""
    amount = parse_amount(value.text, item.document.language)
    return amount is not None and amount == item.product.get("price")


def _may_be_price(slot: Slot) -> bool:
    """Unless its label calls it something else."""
    words = content_words(slot.label)
    return not slot.label or not MONEY.words.isdisjoint(words) or words in _PRICE_LABELS


def _other_price(value: Value, item: Item, *, has_rival: bool) -> float:
    """How surely it is a former price, a saving, a rate or a charge. A list price may be all that a page has."""
    roles = {price.role for price in find_prices([value.node], item.document)}
    if value.is_struck or (roles and roles <= {"shipping", "saving"}):
        return 2
    return 0 if not roles or "current" in roles else 0.2 if roles == {"regular"} and not has_rival else 1


def _standing(wanted: Wanted, slot: Slot) -> float:
    """What speaks for a slot whatever the field: it is near the title, on every page, whole, and not the template's."""
    is_labelled = bool(slot.any_label)
    score = 0.2 * (slot.nearness - 0.5) + (0.2 if is_labelled else 0.3) * (slot.coverage - 1)
    score -= 0.5 * (1 - slot.coverage) * (1 - slot.nearness)
    score += 0.03 * min(len(slot.echoes), 2) + 0.08 * slot.in_title * (not slot.is_a("title"))
    if slot.is_constant:
        # A crawl's first pages often share a category or a maker, which a line about the item then links to.
        is_mention = slot.is_a("inline") and "a" in slot.tags and slot.nearness > 0.7
        score -= 0.12 if is_labelled or is_mention else 0.2 if slot.nearness > 0.85 else 0.35
    else:
        score += 0.05 * (slot.is_a("linked") and slot.items[0].is_page and slot.coverage > 0.9)
    score -= 0.4 * slot.is_boilerplate
    score -= 0.1 * slot.share(lambda value: value.is_hidden)
    is_block = slot.share(lambda value: value.members) > 0.5
    if wanted.spec.many:
        score += 0.1 * slot.share(lambda value: len(value.as_list()) > 1) + 0.1 * is_block
        score += 0.3 * any(place.is_a("list") for place in slot.places) - 0.2 * (slot.whole is not None)
        score -= 0.3 * slot.share(lambda value: value.repeats > 1)
    elif wanted.kind in (ADDRESS, PROSE):
        score += 0.08 * is_block
    elif is_block and not slot.is_a("label"):
        score -= 0.15
    elif slot.is_continued:
        score -= 0.05
    if slot.whole is not None:
        kind = wanted.kind
        is_cleaner = kind and kind.weight > 0.5 and kind is not ADDRESS and slot.looks_like(kind)
        score -= -0.02 if is_cleaner else 0.15 if slot.label else 0.08
    if not is_labelled and "a" in slot.tags and len(slot.items) == 1:
        score -= 0.4 * slot.share(lambda value: value.repeats > 3)  # A menu under its heading.
    if not is_labelled and not slot.hint:
        score -= 0.15 * slot.share(lambda value: value.repeats > 4) * slot.items[0].is_page
    return score


def _readable(wanted: Wanted, slot: Slot) -> float:
    if wanted.spec.kind == "text":
        return 1.0
    return slot.mean(lambda value, item: wanted.read(value, item.document) is not None)
