"""What the words and class names around an amount say that it is."""

from __future__ import annotations

import re
from functools import lru_cache

from extractor.reading.values.amounts import HARD, SOFT
from extractor.reading.values.phrases import Phrases, tokens_of
from extractor.reading.words.values import AFTER_PRICE, BEFORE_PRICE, LABEL_FILLERS

_BEFORE, _AFTER = Phrases(BEFORE_PRICE), Phrases(AFTER_PRICE)
_TAX = ("net", "gross")
# A label in an element of its own has few other words; a name that happens to end in "Club" or "List" has more.
_STRAY_WORDS = {"other": 8, "instalment": 4, "shipping": 2, "unit": 2}
_MARKS = tuple(
    (label, re.compile(pattern))
    for label, pattern in (
        ("unit", r" (?:unit ?price|price (?:per )?unit|per unit|price per|grundpreis|ppu|base ?price unit) "),
        ("instalment", r" (?:install?ments?|financing|finance|monthly|klarna|afterpay|affirm|parcelas?|cuotas) "),
        ("shipping", r" (?:shipping|delivery|postage|versand) (?:cost|price|fee)"),
        ("saving", r" (?:savings?|saved?|you ?save|discount (?:amount|badge|value|label)|amount off|coupon) "),
        ("member", r" (?:members?|loyalty|club|vip) price | price (?:members?|loyalty|club) "),
        ("net", r" (?:(?:ex|excl|excluding|without) (?:vat|tax)|exvat|price net|net price|netto) "),
        ("other", r" (?:omnibus|lowest price|deposit|ecotax) "),
        (
            "was",
            r" (?:old|was|rrp|msrp|uvp|previous|prev|former|before|compare|oldprice|wasprice|priceold|streich\w*) ",
        ),
        ("sale", r" (?:sale|special|final|now|current|new|reduced|discounted|actual|offer|promo|selling|saleprice) "),
        ("list", r" (?:regular|original|orig|list ?price|price list|retail|standard|normal|full price|mrp) "),
    )
)
# "has-old-price" and "price--on-sale" describe a box of prices, not one of them.
_STATE_MARK = re.compile(r" (?:has|with|no|non|not|on|is|show) (?:\w+ )(?:at )?(?:price )?")
PRICE_MARK = re.compile(r"price|preis|prix|precio|prezzo|preco|prijs| pris | cena | money | cost | amount |fiyat")


@lru_cache(maxsize=4096)
def label_before(text: str) -> str | None:
    """The label at the end of the text that leads up to an amount."""
    if text.endswith(("-", "-" + SOFT)) and not text.rstrip("-" + SOFT).rpartition(HARD)[2].rpartition(SOFT)[2]:
        return "saving"
    *earlier, own = text.replace(HARD, SOFT).split(SOFT)
    tokens = tokens_of(own)
    if label := _ending_label(tokens, stray=99):
        return label
    for part in reversed(earlier[-3:]):
        if any(token not in LABEL_FILLERS for token in tokens):
            break
        tokens = tokens_of(part) + tokens
        if label := _ending_label(tokens, stray=1 if part.endswith(":") else 0):
            # A badge such as "Save 20%" is complete without the amount that follows it.
            return None if label == "saving" and ("#" in tokens or HARD in text[-2:]) else label
    return None


def _ending_label(tokens: tuple[str, ...], stray: int) -> str | None:
    hits = _BEFORE.find(tokens)
    if len(hits) > 1 and hits[-1].meaning == "none" and hits[-2].end >= hits[-1].start:
        tokens = tokens[: hits.pop().start]  # "was price", "shipping price"
    if not hits:
        return None
    last = hits[-1]
    if any(hit.meaning == "other" and hit.end - hit.start > 1 for hit in hits[:-1]):
        return "other"
    others = sum(token not in LABEL_FILLERS for token in tokens[: hits[0].start])
    between = sum(token not in LABEL_FILLERS for token in tokens[last.end :])
    if between > (3 if stray > 1 and last.meaning in _STRAY_WORDS else 0):
        return None
    if last.meaning == "saving" and "%" in tokens[last.end :]:
        return None
    return last.meaning if others <= max(stray, _STRAY_WORDS.get(last.meaning, 0)) else None


@lru_cache(maxsize=4096)
def label_after(text: str, before_amount: bool) -> str | None:
    """The label that opens the text after an amount. `before_amount` says that another amount follows on the line."""
    own, _, later = text.partition(SOFT)
    tokens = tokens_of(text)
    hits = _AFTER.find(tokens[:8])
    if not hits or hits[0].start:
        return None
    label = hits[0].meaning
    if before_amount and text.rstrip(" " + SOFT).endswith(":") and hits[0].end == len(tokens):
        return None
    if label in _TAX:
        # In "1,000円 (税込 1,100円)" the bracket belongs to the second amount.
        return None if before_amount and text.count("(") > text.count(")") and hits[0].end == len(tokens) else label
    if tokens_of(own) or label in ("unit", "each", "instalment"):
        return label
    alone = len(tokens_of(later.partition(SOFT)[0])) == hits[0].end and not before_amount
    return label if alone and label in ("saving", "member") else None


@lru_cache(maxsize=4096)
def label_of_marks(marks: str) -> str | None:
    """The label that an element's class names give to the one amount inside it."""
    marks = _STATE_MARK.sub(" ", marks)
    return next((label for label, pattern in _MARKS if pattern.search(marks)), None)
