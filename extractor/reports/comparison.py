"""Products' prices in several shops, as a table, JSON Lines or CSV."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import IO, Any

from extractor.history.matching import batches
from extractor.history.offers import Comparison, Offer
from extractor.reports import formats
from extractor.reports.display import amount, one_line
from extractor.reports.terminal import screen_width, table
from extractor.state.runs import Record

_CSV_OFFER = ("site", "name", "price", "currency", "availability", "cheapest", "url", "matched_by", "last_seen")
_ROWS_OF_A_TABLE = 500
_PRODUCT_WIDTH = 30
_UNCUT = 10_000
_STALE = timedelta(hours=18)


def comparison_record(comparison: Comparison) -> Record:
    cheapest = comparison.cheapest
    offers = [asdict(offer) | {"cheapest": offer in cheapest} for offer in comparison.offers]
    return {"product": comparison.name, "code": comparison.code, "offers": offers}


def write_comparisons(comparisons: Iterable[Comparison], form: str, out: IO[str]) -> None:
    lines = (line for batch in batches(comparisons, _ROWS_OF_A_TABLE) for line in _table(batch, screen_width()))
    formats.write(form, out, table=lines, jsonl=map(comparison_record, comparisons), csv=_csv_rows(comparisons))


def _csv_rows(comparisons: Iterable[Comparison]) -> Iterator[tuple[Any, ...]]:
    yield "product", "code", *_CSV_OFFER
    for one in map(comparison_record, comparisons):
        yield from ((one["product"], one["code"], *map(offer.get, _CSV_OFFER)) for offer in one["offers"])


def _table(comparisons: Sequence[Comparison], width: int) -> Iterator[str]:
    """A column for each shop; or, where they would not fit, a row for each offer. No price is ever cut."""
    sites = sorted({offer.site for one in comparisons for offer in one.offers})
    head = ["product", "code", *sites]
    rows = [[one.name, one.code, *(_prices(one, site) for site in sites)] for one in comparisons]
    if _room_for_names(head, rows, width) < _PRODUCT_WIDTH:
        head = ["product", "code", "shop", "price"]
        rows = [[one.name, one.code, offer.site, _price(one, offer)] for one in comparisons for offer in one.offers]
    room = max(_room_for_names(head, rows, width), _PRODUCT_WIDTH)
    return table(head, ([one_line(name, room), *rest] for name, *rest in rows), _UNCUT)


def _room_for_names(head: Sequence[str], rows: Sequence[Sequence[Any]], width: int) -> int:
    _, *columns = zip(head, *rows, strict=True)
    return width - sum(max(len(one_line(cell)) for cell in column) + 2 for column in columns)


def _prices(comparison: Comparison, site: str) -> str | None:
    return " / ".join(_price(comparison, offer) for offer in comparison.offers if offer.site == site) or None


def _price(comparison: Comparison, offer: Offer) -> str:
    is_stale = max(other.last_seen for other in comparison.offers) - offer.last_seen > _STALE
    notes = {
        "*": offer in comparison.cheapest,
        "(sold out)": offer.availability == "OutOfStock",
        f"(on {offer.last_seen:%Y-%m-%d})": is_stale,
    }
    return " ".join([amount(offer.price, offer.currency), *filter(notes.get, notes)])
