"""The options that a product's page lets one choose: a <select>, radio buttons, swatches, or the rows of a table."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice

from extractor.dom.document import Document, Node
from extractor.dom.tables import Tables
from extractor.dom.text import fold, has_mark, mark_pattern, text_of, words_of
from extractor.dom.tree import common_ancestor, holds, is_larger, lineage
from extractor.extractors.product.scope import REACH, Scope
from extractor.extractors.variants.model import Variant
from extractor.locales import products as product_words
from extractor.locales import variants as words
from extractor.locales.matching import is_one_of
from extractor.records.labels import clean_gtin, clean_sku
from extractor.values.money import Price, find_prices, machine_amount
from extractor.values.phrases import Phrases, tokens_of
from extractor.values.quantities import stock_count_of
from extractor.values.stock import availability_of

REACH_BEFORE = 30
UNNAMED = "Variant"

_OPTIONS = Phrases(words.OPTIONS)
_NOT_OPTIONS = Phrases({"other": words.NOT_OPTIONS})
_FIELD_NAME = re.compile(
    r"(?:product[-_]?|super_)?(?:varia|option|attribut|combination)|(?:id|sku|product_?id|group\[\d+\])$", re.IGNORECASE
)
_SELECTED = mark_pattern("selected", "active", "current", "checked")
_SOLD_OUT = mark_pattern("sold ?out", "out of stock", "outofstock")
_PARTS = re.compile(r"\s+[-–—|·•]\s+|\s*[()\[\]（）]\s*|[,:：]\s+")
_VALUE_ATTRIBUTES = ("data-value", "data-option-value", "data-size", "data-color", "data-colour")
_SWATCH_TAGS = ("button", "li", "span", "div")
_SWATCH_ATTRIBUTES = frozenset(_VALUE_ATTRIBUTES)


@dataclass(slots=True)
class Choice:
    """One value of an option. `variant` holds what the page says beside it."""

    text: str
    value: str
    variant: Variant
    surcharge: Decimal | None = None
    url: str | None = None


@dataclass(slots=True)
class Option:
    name: str
    field_name: str = ""
    choices: list[Choice] = field(default_factory=list)


def find_options(scope: Scope, shown: Decimal | None) -> list[Option]:
    """The product's own options. `shown` is the price that the page shows for it."""
    options: dict[frozenset[str], Option] = {}
    for name, field_name, members in (*_selects(scope), *_radios(scope), *_buttons(scope)):
        field_words = " ".join(words_of(field_name))
        if _NOT_OPTIONS.within(f"{name} {field_words}"):
            continue
        choices = [_choice(node, label, scope.document) for node, label in members]
        choices = [choice for choice in choices if choice.text and _OPTIONS.whole(choice.text) != "filler"]
        _add_stated_prices(choices, shown)
        is_priced = any("price" in one.variant.values or "sku" in one.variant.values for one in choices)
        is_named = option_name(name) or option_name(field_words) or _FIELD_NAME.match(field_name)
        if choices and (is_named or (is_priced and len(choices) > 1)):
            option = Option(option_name(name) or name or option_name(field_words) or UNNAMED, field_name, choices)
            # A theme may offer one option twice: as swatches, and as a <select> for browsers without scripts.
            options.setdefault(frozenset(choice.text.casefold() for choice in choices), option)
    return list(options.values()) or list(islice(_tables(scope), 1))


def option_name(label: str) -> str:
    """ "Size" for "Select a size:" and for "Size: M"; "" if the label names no known option."""
    head = _plain(label)
    meanings = {hit.meaning for hit in _OPTIONS.find(tokens_of(head))}
    if not _OPTIONS.whole(head) or meanings == {"filler"}:
        return ""
    if "option" not in meanings:
        return UNNAMED
    name = " ".join(word for word in head.split() if _OPTIONS.whole(word) != "filler")
    return name[:1].upper() + name[1:]


def label_before(node: Node) -> str:
    """The short text just before an element, or before the few elements that wrap it."""
    for step in lineage(node, 4):
        for sibling in islice(step.itersiblings(preceding=True), 3):
            if sibling.tag in ("h1", "select") or is_larger(sibling, 8):
                return ""
            if text := fold(sibling.tail or "") or text_of(sibling):
                return text if len(text) < 60 else ""
        if (parent := step.getparent()) is not None and (text := fold(parent.text or "")):
            return text if len(text) < 60 else ""
    return ""


def is_selected(node: Node) -> bool:
    if "selected" in node.attrib or "checked" in node.attrib or node.get("aria-current", "false") != "false":
        return True
    is_on = "true" in map(node.get, ("aria-checked", "aria-selected", "aria-pressed"))
    return is_on or has_mark(node, _SELECTED)


def _near(scope: Scope, tag: str) -> list[Node]:
    """Also those in a <noscript>, where a theme keeps the plain form of its swatches."""
    return [node for node, own in scope.elements.items() if own == tag and _is_in_reach(node, scope)]


def _is_in_reach(node: Node, scope: Scope) -> bool:
    return -REACH_BEFORE <= scope.distance(node) <= REACH


Group = tuple[str, str, list[tuple[Node, Node]]]
"""An option's label, its name in the form, and each choice's control with the element that shows its text."""


def _selects(scope: Scope) -> Iterator[Group]:
    for select in _near(scope, "select"):
        members = [(node, node) for node in select.iter("option") if node.get("value") not in ("", "-1")]
        label = _label_of(select, scope.document)
        name = select.get("aria-label") if label is None else fold(label.text or "") or text_of(label)
        yield _plain(name or label_before(select)), select.get("name") or select.get("id", ""), members


def _radios(scope: Scope) -> Iterator[Group]:
    groups: dict[str, list[Node]] = defaultdict(list)
    for node in _near(scope, "input"):
        if node.get("type") == "radio":
            groups[node.get("name", "")].append(node)
    for field_name, nodes in groups.items():
        box = common_ancestor(nodes[0], nodes[-1])
        members = []
        for node in nodes:
            # The text is in the label, or in the row that holds this button and no other.
            row = next((one for one in lineage(node, 5) if one.getparent() is box), node)
            label = _label_of(node, scope.document)
            is_row = row is not node and len(row.findall(".//input[@type='radio']")) == 1
            members.append((node, row if is_row else node if label is None else label))
        first = next((one for one in lineage(nodes[0], 6) if one.getparent() is box), nodes[0])
        yield _plain(label_before(first)), field_name, members


def _buttons(scope: Scope) -> Iterator[Group]:
    groups: dict[Node, list[Node]] = defaultdict(list)
    if not any(_is_swatch(node) for node, tag in scope.elements.items() if tag in _SWATCH_TAGS):
        return
    # The whole page is searched, since a long row of swatches may end out of reach.
    for node in filter(_is_swatch, scope.document.root.iter(*_SWATCH_TAGS)):
        if not holds(node, "input", "a", "select") and (parent := node.getparent()) is not None:
            groups[parent if len(parent) > 1 else lineage(parent, 2)[-1]].append(node)
    for box, nodes in groups.items():
        if len(nodes) > 1 and _is_in_reach(box, scope) and scope.owns(box):
            name = box.get("aria-label") or label_before(nodes[0] if nodes[0].getparent() is box else box)
            if option_name(name):
                yield _plain(name), "", [(node, node) for node in nodes]


def _is_swatch(node: Node) -> bool:
    names = node.keys()
    return not _SWATCH_ATTRIBUTES.isdisjoint(names) or ("role" in names and node.get("role") == "radio")


def _tables(scope: Scope) -> Iterator[Option]:
    """A table with a column for an option, and one price in each row."""
    tables = Tables()
    for table in _near(scope, "table"):
        headings = [] if is_larger(table, 3000) else tables.headings_of(table)
        names = [heading for heading in headings if option_name(heading)]
        choices = []
        for row in (row for row in table.iter("tr") if names and not tables.is_heading_row(row)):
            cells = {heading: text_of(cell) for heading, cell in tables.cells_of(row)}
            choice = _choice(row, row, scope.document)
            choice.variant.options = {name: cells[name] for name in names if cells.get(name)}
            choice.text = choice.variant.label = " / ".join(choice.variant.options.values())
            for heading, text in cells.items():
                choice.variant.add("sku", clean_sku(text) if is_one_of(heading, product_words.SKU_LABELS) else None)
                choice.variant.add("gtin", clean_gtin(text) if is_one_of(heading, product_words.GTIN_LABELS) else None)
            choices += [choice] if choice.text else []
        if len(choices) > 1 and 2 * sum("price" in choice.variant.values for choice in choices) > len(choices):
            yield Option(names[0], "", choices)


def _label_of(control: Node, document: Document) -> Node | None:
    around = next(control.iterancestors("label"), None)
    return document.memo(_labels).get(control.get("id", "")) if around is None else around


def _labels(document: Document) -> dict[str, Node]:
    return {name: node for node in reversed(list(document.root.iter("label"))) if (name := node.get("for"))}


def _plain(label: str) -> str:
    return label.replace("：", ":").partition(":")[0].strip(" *")


def _choice(control: Node, label: Node, document: Document) -> Choice:
    """Take apart a text such as "Large - $12.00 - Sold out" or "Oak (+ $20)"."""
    whole = text_of(label) or fold(control.tail or "" if control.tag == "input" else "")
    stated = next(filter(None, map(control.get, ("value", *_VALUE_ATTRIBUTES))), "")
    variant = Variant("page", id=stated, is_shown=is_selected(control))
    choice = Choice("", stated, variant)
    prices = find_prices([label], document) if any(map(str.isdigit, whole)) else []
    _add_prices(choice, prices, whole)
    text = whole
    for price in prices:
        text = re.sub(rf"(?:[+−]\s*|-)?{re.escape(price.raw)}", " | ", text)
    kept = []
    for part in filter(None, (part.strip(" -–—|+,:") for part in _PARTS.split(f" {text} "))):
        if (state := availability_of(part)) or stock_count_of(part) is not None:
            variant.add("availability", state)
            variant.add("stock_count", stock_count_of(part))
        elif not is_one_of(part, product_words.PRICE_LABELS):
            kept.append(part)
    is_whole = not prices and not variant.values
    unseen = control.get("aria-label") or control.get("title") or label.get("title")
    text = whole if is_whole else " - ".join(kept)
    choice.text = variant.label = text or unseen or ("" if stated.isdecimal() else stated)
    if has_mark(control, _SOLD_OUT) or has_mark(label, _SOLD_OUT) or ("disabled" in control.attrib and stated):
        variant.add("availability", "OutOfStock")
    variant.add("sku", clean_sku(control.get("data-sku") or (stated if control.get("name") == "sku" else None)))
    variant.add("gtin", clean_gtin(control.get("data-gtin") or control.get("data-ean") or control.get("data-barcode")))
    variant.add("image", document.resolve(control.get("data-image")))
    if (count := control.get("data-stock") or control.get("data-quantity") or "").isdecimal():
        variant.add("stock_count", int(count[:9]))
        variant.add("availability", "InStock" if int(count[:9]) else "OutOfStock")
    variant.add("availability", availability_of(control.get("data-availability") or control.get("data-stock") or ""))
    link = control.get("data-url") or control.get("data-href") or (stated if stated.startswith(("/", "http")) else None)
    choice.url = document.resolve(link)
    if amount := machine_amount(control.get("data-price")):
        variant.values["stated_price"] = amount
    return choice


def _add_prices(choice: Choice, prices: list[Price], text: str) -> None:
    """A dash with a space after it only separates; "+ $2" and "-$2" change the product's price."""
    for price in prices:
        before = text[: max(text.find(price.raw), 0)]
        if price.role == "regular":
            choice.variant.add("regular_price", price.amount)
        elif before.rstrip().endswith("+") or re.search(r"(?:^|[\s(])[-−]$|\([-−] $", before):
            choice.surcharge = price.amount if before.rstrip().endswith("+") else -price.amount
        elif price.role not in ("unit", "instalment", "shipping") and not re.search(r"\bsave $", before, re.IGNORECASE):
            choice.variant.add("price", price.amount)


def _add_stated_prices(choices: list[Choice], shown: Decimal | None) -> None:
    """A `data-price` may be in cents, or a surcharge: it counts only if one of them is the price that is shown."""
    stated = [choice.variant.values.pop("stated_price", None) for choice in choices]
    unit = next((unit for unit in (1, 100) if shown is not None and shown * unit in stated), None)
    for choice, amount in zip(choices, stated, strict=True):
        choice.variant.add("price", amount / unit if amount and unit and choice.surcharge is None else None)
