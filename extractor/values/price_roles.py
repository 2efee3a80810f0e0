"""What the words and class names around an amount say that it is."""

from __future__ import annotations

import re
from functools import lru_cache

from extractor.locales.values import AFTER_PRICE, BEFORE_PRICE, CAPTIONS, LABEL_FILLERS, STARTING_AT, UNIT_MARKS
from extractor.values.amounts import HARD, SOFT
from extractor.values.phrases import Phrases, tokens_of

_BEFORE, _AFTER, _CAPTIONS = Phrases(BEFORE_PRICE), Phrases(AFTER_PRICE), Phrases(CAPTIONS)
_STARTING = Phrases({"from": STARTING_AT})
_TAX = ("net", "gross")
_MARKS = tuple(
    (label, re.compile(pattern))
    for label, pattern in (
        ("unit", r" (?:unit ?price|price (?:per )?unit|per unit|price per|grundpreis|ppu|base ?price unit) "),
        ("instalment", r" (?:install?ments?|financing|finance|monthly|klarna|afterpay|affirm|parcelas?|cuotas) "),
        ("shipping", r" (?:shipping|delivery|postage|versand) (?:cost|price|fee)"),
        ("saving", r" (?:savings?|saved?|you ?save|discount (?:amount|badge|value|label)|amount off|coupon) "),
        ("member", r" (?:members?|loyalty|club|vip) price | price (?:members?|loyalty|club) "),
        ("member", r" (?:subscription|subscribe|autoship) price | price (?:subscription|subscribe|autoship) "),
        ("untaxed", r" (?:(?:ex|excl|excluding|without) (?:vat|tax)|exvat|price net|net price|netto) "),
        ("other", r" (?:omnibus|lowest price|deposit|ecotax) "),
        (
            "was",
            r" (?:old|was|rrp|msrp|uvp|previous|prev|former|before(?! tax| vat)|compare"
            r"|oldprice|wasprice|priceold|streich\w*) ",
        ),
        ("sale", r" (?:sale|special|final|now|current|new|reduced|discounted|actual|offer|promo|selling|saleprice) "),
        ("list", r" (?:regular|original|orig|list ?price|price list|retail|standard|normal|full price|mrp) "),
    )
)
# "has-old-price" and "price--on-sale" describe a box of prices, not one of them.
_STATE_MARK = re.compile(r" (?:has|with|no|non|not|on|is|show) (?:\w+ )(?:at )?(?:price )?")
_MULTIBUY = re.compile(r"(?:^| )(?:[2-9]|10)/\Z")  # "2/$5.00"
MANY = re.compile(r"(?:ab |from |[>≥] ?)(?:[2-9]|\d{2,5})\D{0,10}|(?:[2-9]|\d{2,5}) ?(?:\+|[-–] ?\d{1,5})", re.I)
"""A quantity from which a lower price holds."""
_SURCHARGE = re.compile(rf"(?<!\w)\+{SOFT}?\Z")
PRICE_MARK = re.compile(r"price|preis|prix|precio|prezzo|preco|prijs| pris | cena | money | cost |fiyat")


@lru_cache(maxsize=4096)
def label_before(text: str) -> str | None:
    """The label at the end of the text that leads up to an amount."""
    *earlier, own = text.replace(HARD, SOFT).split(SOFT)
    # A dash in the cell or line before stands for an empty value.
    if own == "-" or (not own and earlier[-1:] == ["-"] and not text.endswith(HARD)):
        return "saving"
    if _MULTIBUY.search(own):
        return "other"
    tokens = tokens_of(own)
    if label := _ending_label(tokens, own=True):
        return label
    new_line = text[: len(text) - len(own)].endswith(HARD)
    for part in reversed(earlier[-3:]):
        if any(token not in LABEL_FILLERS for token in tokens):
            break
        tokens = tokens_of(part) + tokens
        if label := _ending_label(tokens, own=part.endswith(":"), phrase=not new_line):
            # A badge such as "Save 20%" is complete without the amount that follows it.
            return None if label == "saving" and ("#" in tokens or new_line) else label
    return None


def is_starting_price(wording: str) -> bool:
    """Whether the words around an amount make it the lowest of several."""
    return _STARTING.within(wording) is not None


def is_net(heading: str) -> bool:
    """Whether a heading over prices says that they are without tax."""
    return any(hit.meaning == "net" for hit in _BEFORE.find(tokens_of(heading)))


@lru_cache(maxsize=1024)
def condition_of(heading: str) -> str | None:
    """Why the amounts of a table's column are not what everybody pays for one piece, if its heading says so."""
    if MANY.fullmatch(heading):
        return "quantity"
    if label_after(heading, False) == "unit":
        return "unit"
    meaning = meaning_of_caption(heading, "")
    return "net" if is_net(heading) else meaning if meaning in ("member", "lower") else None


def _ending_label(tokens: tuple[str, ...], own: bool, phrase: bool = False) -> str | None:
    """The label that ends `tokens`.

    In the amount's `own` text, other words may come first. In another element the label must stand alone, or be a
    `phrase` of several words, because a name or a badge can end in "List" or "delivery" too.
    """
    hits = _BEFORE.find(tokens)
    if any(hit.meaning == "history" for hit in hits) and (own or "#" in tokens):
        return "other"
    if len(hits) > 1 and hits[-1].meaning == "plain" and hits[-2].end == hits[-1].start:
        hit = hits.pop()  # "was price", "shipping price"
        tokens = tokens[: hit.start] + tokens[hit.end :]
    if not hits:
        return None
    label, start, end = hits[-1]
    between = tokens[end:]
    if label == "free":
        return "shipping" if own and 0 < len(between) < 4 else "plain"
    if sum(token not in LABEL_FILLERS for token in between) > (3 if own and label == "shipping" else 0):
        return None
    if (label == "saving" and "%" in between) or (label == "instalment" and "#" in between):
        return None
    alone = all(token in LABEL_FILLERS for token in tokens[: hits[0].start])
    return label if own or alone or (phrase and end - start > 1) else None


@lru_cache(maxsize=4096)
def label_after(text: str, before_amount: bool) -> str | None:
    """The label that opens the text after an amount. `before_amount` says that another amount follows on the line."""
    own, _, later = text.partition(SOFT)
    tokens = tokens_of(text)
    hits = _AFTER.find(tokens[:8])
    if not hits or hits[0].start:
        # "/can", "per day": the price of one of something, whatever that is.
        is_per = len(tokens) > 1 and tokens[0] in UNIT_MARKS and tokens[1].isalpha() and len(tokens_of(own)) > 1
        return "each" if is_per and not before_amount else None
    label = hits[0].meaning
    leads_on = before_amount and hits[0].end == len(tokens)
    if own.startswith((". ", ", ", "; ")) and label not in _TAX:
        return None
    if leads_on and (text.rstrip(" " + SOFT).endswith(":") or (label == "was" and text[-1] != SOFT)):
        return None
    if label in _TAX:
        # In "1,000円 (税込 1,100円)" the bracket belongs to the second amount.
        return None if leads_on and text.count("(") > text.count(")") else label
    if tokens_of(own) or label in ("unit", "each", "instalment"):
        return label
    alone = len(tokens_of(later.partition(SOFT)[0])) == hits[0].end and not before_amount
    return label if alone and label in ("saving", "member") else None


@lru_cache(maxsize=4096)
def meaning_of_caption(before: str, after: str) -> str | None:
    """What the texts on both sides of an amount, in a box of its own, say: a key of CAPTIONS."""
    if _SURCHARGE.search(before):
        return "lower"
    for text in (before, after):
        hits = _CAPTIONS.find(tokens := tokens_of(text))
        first = {hit.meaning: hit.start for hit in reversed(hits)}
        if "other" in first or ("history" in first and "#" in tokens):
            return "other"
        if "remark" in first or (text is after and "%" in tokens):  # "10% off with code" is yet to be taken off
            continue
        for meaning in ("member", "lower", "higher"):
            if meaning in first and not 0 < first[meaning] - first.get("without", len(tokens)) <= 2:
                return meaning
        if first.get("opening") == 0:
            return "opening"
    return None


@lru_cache(maxsize=4096)
def label_of_marks(marks: str) -> str | None:
    """The label that an element's class names give to the one amount inside it."""
    marks = _STATE_MARK.sub(" ", marks)
    return next((label for label, pattern in _MARKS if pattern.search(marks)), None)
