"""The price that a page shows, weighed against the one that its markup claims."""

from __future__ import annotations

from decimal import Decimal

from extractor.dom.document import Document
from extractor.dom.text import outline_of
from extractor.extractors.product.claims import Claim, take_first
from extractor.extractors.product.price import Shown
from extractor.extractors.result import Evidence, Record
from extractor.locales.currencies import SHARED_SIGNS
from extractor.values.currency import currency_of
from extractor.values.money import Price, parse_amount
from extractor.values.numbers import plain


def settle_price(record: Record, claim: Claim, shown: Shown | None, document: Document) -> None:
    """Set the price, the regular price and the currency. A clear price on the page beats the markup's."""
    claimed = claim.values.get("price")
    if shown and claimed is not None and shown.price.amount != claimed:
        # Cents that only a style sheet sets apart are read as part of the number, or not at all.
        page_wins = shown.is_clear and shown.price.amount != claimed * 100 and not _lost_cents(shown.price, claimed)
        page_wins = page_wins or (shown.regular is not None and shown.regular.amount == claimed)
        source = claim.evidence["price"].source
        record.conflicts.append(f"price: {source} says {claimed}, the page shows {shown.price.amount}")
        shown = shown if page_wins else None
    if shown is None or shown.price.amount == claimed:
        take_first(record, "price", claim)
    if "price" not in record.values and shown is None:
        return
    if shown:
        _take_shown(record, shown)
    if shown is None or (shown.price.amount == claimed and _may_be_former(claim, document)):
        take_first(record, "regular_price", claim)
    if record.values.get("regular_price", Decimal("inf")) <= record.values["price"]:
        del record.values["regular_price"], record.evidence["regular_price"]
    _settle_currency(record, claim, shown.price if shown else None, document)


def _may_be_former(claim: Claim, document: Document) -> bool:
    """A shop's own data keeps old prices that it does not offer a reduction from, so the page must show such a one."""
    if "regular_price" not in claim.values or claim.evidence["regular_price"].source != "state":
        return True
    texts = (piece.text for piece in outline_of(document).pieces if len(piece.text) < 40 and not piece.hidden)
    return any(parse_amount(text, document) == claim.values["regular_price"] for text in texts)


def _lost_cents(price: Price, claimed: Decimal) -> bool:
    return str(price.amount) == str(int(claimed))


def _take_shown(record: Record, shown: Shown) -> None:
    if "price" in record.values:
        record.evidence["price"] = Evidence(record.evidence["price"].source, shown.price.raw, shown.price.node)
    for name, price in (("price", shown.price), ("regular_price", shown.regular)):
        if price and name not in record.values:
            record.values[name], record.evidence[name] = price.amount, Evidence("page", price.raw, price.node)


def _settle_currency(record: Record, claim: Claim, price: Price | None, document: Document) -> None:
    """The markup settles what "$" or "kr" means, but cannot make "€" mean dollars."""
    claimed, symbol = claim.values.get("currency"), price.symbol if price else None
    seen = currency_of(symbol, document)
    if claimed and (not symbol or not seen or seen == claimed or _can_mean(symbol, claimed)):
        take_first(record, "currency", claim)
    elif seen:
        record.values["currency"] = seen
        record.evidence["currency"] = Evidence("page", symbol, price.node if price else None)
        if claimed:
            record.conflicts.append(f"currency: {claim.evidence['currency'].source} says {claimed}, the page {seen}")


def _can_mean(symbol: str, code: str) -> bool:
    return code in SHARED_SIGNS.get(plain(symbol).strip(), ())
