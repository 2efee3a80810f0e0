"""What the small texts of a product are: buttons, badges, and the labels and table headings of its facts."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import NamedTuple

from extractor.dom.pairs import Pair
from extractor.locales import products as words
from extractor.locales.listings import CARD_STOCK, CARD_WORDS, FIELD_LABELS, NO_WORDS, YES_WORDS
from extractor.locales.stock import STOCK
from extractor.schemas.builtin import Availability
from extractor.values.amounts import is_sign
from extractor.values.numbers import parse_integer
from extractor.values.phrases import Phrases, tokens_of
from extractor.values.price_roles import is_net, label_before
from extractor.values.rating_text import rating_of
from extractor.values.stock import availability_of

MAX_LABEL = 60
MAX_BRAND = 50
LOOSE_SKU = "loose_sku"
"""In place of a field: a label such as "Code" or "Model", which is the shop's own number if there is no better one."""

_CARD_WORDS = Phrases(CARD_WORDS | STOCK)
_CARD_STOCK = Phrases(CARD_STOCK)
_PAGE_LABELS = {
    "availability": words.STOCK_LABELS,
    "price": words.PRICE_LABELS,
    "brand": words.BRAND_LABELS,
    LOOSE_SKU: words.LOOSE_SKU_LABELS,
    "sku": words.SKU_LABELS,
    "gtin": words.GTIN_LABELS,
}
FIELD_WORDS = Phrases(
    {
        field: "|".join((labels, *(_PAGE_LABELS[field] if field in ("sku", "gtin", "brand") else ())))
        for field, labels in FIELD_LABELS.items()
    }
)
_CODE = re.compile(r"#?([^\W_](?:[\w./+-]*[^\W_])?(?: [A-Z\d][A-Z\d./-]*(?![\w:])){0,3})(?:$|[\s,;|)）\]】])")
_SPACED_CODE = re.compile(r"[A-Z]{1,6} \d[\w./-]{1,20}")
_PLACEHOLDERS = frozenset({"n/a", "na", "n.a.", "none", "null", "undefined", "nan", "0", "sku", "false", "true"})
_NOT_DIGITS = re.compile(r"[\s-]")
_END_OF_NAME = re.compile(r" ?[·•|｜] ?| [/–—-] |[,;] | ?[(（]")
_WITH_INITIALS = re.compile(r"[^:(,;|]{2,40} \([A-Z]{2,5}\)")
_UNIT = re.compile(r" ?[(（][^()]{1,12}[)）]$")


class Column(NamedTuple):
    """A table column: the field that its heading names, and the currency sign in the heading."""

    field: str | None
    sign: str | None = None
    net: bool = False


@lru_cache(maxsize=4096)
def card_word(text: str) -> str | None:
    """What a text is if it is only a button's or badge's wording: a key of CARD_WORDS or of STOCK."""
    return _CARD_WORDS.whole(text) if len(text.strip()) <= MAX_LABEL else None


@lru_cache(maxsize=4096)
def card_stock(text: str) -> str | None:
    """The stock that a whole line of a card implies. "120 sold" counts sales."""
    tokens = tokens_of(text) if len(text) <= MAX_LABEL else ()
    hits = _CARD_STOCK.find(tokens)
    return hits[0].meaning if hits and hits[0].end - hits[0].start == len(tokens) else None


@lru_cache(maxsize=8192)
def page_field(label: str) -> str | None:
    """The field that a label names anywhere on a product's page. Abbreviations come with and without their points."""
    found = _page_fields().get(_key(label)) or _page_fields().get(_key(_UNIT.sub("", label)))
    return found or (
        "availability" if len(label) < 20 and _CARD_WORDS.whole(label) in ("InStock", "Available") else None
    )


@cache
def _page_fields() -> dict[str, str]:
    keys = ((_key(label), field) for field, labels in _PAGE_LABELS.items() for label in labels)
    return {spelling: field for key, field in keys for spelling in (key, key.replace(" ", ""))}


def _key(label: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", label.casefold()))


@lru_cache(maxsize=4096)
def card_field(label: str) -> str | None:
    """The field that a label or a column's heading names in a card, where there is less else for it to mean."""
    return "gtin" if page_field(label) == "gtin" else None if re.search(r"\d", label) else FIELD_WORDS.whole(label)


def column_field(heading: str) -> str | None:
    return column_of(heading).field


@lru_cache(maxsize=1024)
def column_of(heading: str) -> Column:
    tokens = tokens_of(heading)
    hits = FIELD_WORDS.find(tokens) if len(heading) <= MAX_LABEL and not re.search(r"\d\d", heading) else []
    sign = next(filter(is_sign, re.split(r"[\s()\[\],/（）]+", heading[:MAX_LABEL])), None)
    if not hits:
        return Column("price" if sign and len(tokens) < 3 else None, sign)
    # In "Product price" or "Item weight" the other word is the one that tells.
    field = next((hit.meaning for hit in hits if hit.meaning != "name"), "name")
    if field == "price" and label_before(heading) in ("was", "list"):
        field = "regular_price"
    if field == "name" and len(tokens) > sum(hit.end - hit.start for hit in hits):
        return Column(None)
    return Column(field, sign, is_net(heading))


def labelled_value(field: str, pair: Pair) -> object:
    """A label with no colon or cell may be a word of a sentence or a link, so its value must speak for itself."""
    if pair.form == "bare":
        is_inline, is_link = pair.node is pair.label_node, pair.label_node.tag in ("a", "button")
        if field not in ("sku", "gtin", "brand", LOOSE_SKU) or (field == "brand" and (is_inline or is_link)):
            return None
        if field == LOOSE_SKU and is_inline and not re.fullmatch(r"[A-Z]{1,5}-\d[\w-]*", pair.value):
            return None  # "Code KT-2041" gives a number; "Code SAVE10" and "Item 2041 of" do not
    is_whole = field == "brand" and pair.form == "cells" and _WITH_INITIALS.fullmatch(pair.value)
    return pair.value if is_whole else field_value(field, pair.value)


def field_value(field: str, text: str) -> object:
    """The value of a text that is known to hold `field`."""
    if not text.strip("-–—"):
        return None
    match field:
        case "sku":
            return _sku(text)
        case "loose_sku":
            code = _sku(text)
            return code if code and len(code) >= 4 and code == text.strip("#) ") and re.search(r"\d", code) else None
        case "gtin":
            spaced = re.match(r"\d[\d -]{6,16}[\dX](?!\d)", text)
            return clean_gtin(text.partition(" ")[0].rstrip(",;)")) or clean_gtin(spaced[0] if spaced else None)
        case "brand":
            name = _END_OF_NAME.split(text)[0].strip(" []【】")
            return name if 1 < len(name) <= MAX_BRAND and len(name.split()) <= 5 and ":" not in name else None
        case "availability":
            return answered_stock(text) or availability_of(text[:80]) or card_stock(text)
        case "rating":
            return rating_of(text[:80], True) or rating_of(f"{text[:80]} stars")
    return parse_integer(text[:80]) if field == "review_count" else None


def answered_stock(text: str) -> Availability | None:
    """What a yes, a no or a count says under a label about stock."""
    answer = text.lower().strip("+>")
    if answer in NO_WORDS or (answer.isdecimal() and not answer.strip("0")):
        return "OutOfStock"
    return "InStock" if answer in YES_WORDS or answer.isdecimal() else None


def maker_in(line: str) -> str:
    """The name in "by Ansa · A-12". "De Buyer" and "Van Dal" keep their capitalised first word."""
    line = re.split(r"[·•|｜]|\s[/–—-]\s|[,;(]\s?(?=[^:,;]{2,24}:|\D{2,24}\s\S*\d)", line)[0].strip(" []【】")
    first, _, rest = line.partition(" ")
    return rest if rest and (first in words.BY or first == "By" or page_field(first) == "brand") else line


def _sku(text: str) -> str | None:
    if _SPACED_CODE.fullmatch(text):
        return text
    found = _CODE.match(text)
    code = clean_sku(found[1]) if found else None
    is_code = code and (any(map(str.isdigit, code)) or (code == text and (code.isupper() or "-" in code)))
    return code if is_code else None


def clean_sku(text: str | None) -> str | None:
    """An article number from markup; None for a placeholder, a URL or a template that was not filled."""
    text = re.sub(r"^sku\s*:\s*", "", text or "", flags=re.IGNORECASE).strip()
    if text.lower() in _PLACEHOLDERS or len(text) > 64 or "{" in text or "://" in text:
        return None
    return text if any(map(str.isalnum, text)) else None


def clean_gtin(text: str | None) -> str | None:
    """The digits of a GTIN-8, -12, -13 or -14, or of an ISBN-10, leading zeros kept."""
    digits = _NOT_DIGITS.sub("", text or "").upper()
    if re.fullmatch(r"[0-9]{9}[0-9X]", digits):
        weighted = sum(weight * (10 if digit == "X" else int(digit)) for weight, digit in enumerate(digits, 1))
        return digits if weighted % 11 == 0 and digits.strip("0") else None
    return digits if re.fullmatch(r"[0-9]{8}|[0-9]{12,14}", digits) and digits.strip("0") else None
