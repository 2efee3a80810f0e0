"""The tools that read the database. The server's command line names it; a client cannot."""

from dataclasses import asdict
from itertools import islice
from typing import Annotated, Any

from pydantic import Field

from extractor.errors import InputError
from extractor.history.database import Database
from extractor.history.offers import comparisons
from extractor.history.timelines import Timeline, find_items, seed_verdict, timeline
from extractor.mcp_server.pages import offset_of, take_page
from extractor.reports.comparison import comparison_record
from extractor.state.runs import Record

_LATEST_POINTS = 100

Query = Annotated[str, Field(max_length=2000, description="A URL, SKU, GTIN, MPN or words of a name; empty for all")]
Limit = Annotated[int, Field(ge=1, le=100, description="The most to return at once")]
Cursor = Annotated[str, Field(description="The last result's next_cursor")]


class HistoryTools:
    def __init__(self, database: Database | None) -> None:
        self._database = database

    def history(self, query: Query = "", site: str = "", limit: Limit = 10, cursor: Cursor = "") -> dict[str, Any]:
        """Return stored items with their prices and other changes over time, as earlier crawls recorded them."""
        offset = offset_of(cursor)
        with self._chosen().open() as (connection, layout):
            found = find_items(connection, layout, query, site)
            records = (_record(timeline(connection, layout, one), layout.roles.price) for one in found[offset:])
            items, has_more = take_page(records, limit)
        following = str(offset + len(items)) if has_more else None
        return {"total_items": len(found), "items": items, "next_cursor": following}

    def compare(self, query: Query = "", limit: Limit = 10, cursor: Cursor = "") -> dict[str, Any]:
        """Return stored products that several shops sell, with each shop's price. Matched by GTIN, or brand and MPN."""
        offset = offset_of(cursor)
        with self._chosen().open() as (connection, layout):

            def with_verdicts(record: Record) -> Record:
                offers = [offer | {"seed": seed_verdict(connection, offer["seed"])} for offer in record["offers"]]
                return record | {"offers": offers}

            found = islice(comparisons(connection, layout, query), offset, offset + limit + 1)
            products, has_more = take_page(map(with_verdicts, map(comparison_record, list(found))), limit)
        return {"products": products, "next_cursor": str(offset + len(products)) if has_more else None}

    def _chosen(self) -> Database:
        if self._database is None:
            raise InputError("the server has no database: start it as `scrapy mcp prices.db`")
        return self._database


def _record(found: Timeline, price: str | None) -> Record:
    """Each point holds the price, the stock and the fields that changed, and not the whole item again."""
    points = []
    for point in found.points[-_LATEST_POINTS:]:
        values = {name: point.values[name] for name in (price, "availability", *point.fields) if name in point.values}
        points.append({"time": point.time, "changes": point.kinds, "values": values})
    return asdict(found) | {"points": points, "earlier_points": len(found.points) - len(points)}
