"""Finding stored items, each one's values over time, and what the last crawl changed."""

from __future__ import annotations

import unicodedata
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, groupby
from typing import Any

import orjson
import sqlalchemy as sa

from extractor.dom.urls import canonical, site_of
from extractor.history import tables
from extractor.history.changes import Change, FieldChange, Kind
from extractor.history.database import stream
from extractor.state.runs import Record


@dataclass(frozen=True, slots=True)
class Point:
    """An item's values from `time` on, and what happened then."""

    time: datetime
    run: str
    kinds: list[str]
    fields: list[str]
    values: Record


@dataclass(frozen=True, slots=True)
class Timeline:
    """`seed` is the latest verdict on the item's seed, which tells why `last_seen` may be old."""

    item_id: int
    site: str
    values: Record
    first_seen: datetime
    last_seen: datetime
    removed_at: datetime | None
    seed: Record | None
    points: list[Point]


def find_items(connection: sa.Connection, layout: tables.Layout, query: str, site: str = "") -> list[int]:
    """The items whose URL, code or title is `query`, or was; failing those, the ones whose title has all its words.

    Text is compared here and not by the database, whose idea of case depends on its locale.
    """
    roles, items, changes = layout.roles, layout.items, tables.changes
    on_site = items.c.site == site_of(site if "://" in site else f"https://{site}") if site else sa.true()
    if not query.strip():
        return sorted(connection.scalars(sa.select(items.c.item_id).where(on_site)))
    is_url = query.lower().startswith(("http://", "https://"))
    fold = canonical if is_url else _folded
    wanted = fold(query)
    words = wanted.split()
    exact: set[int] = set()
    loose: set[int] = set()
    for name in {roles.link} if is_url else {roles.title, roles.code, roles.gtin, "mpn"}:
        if field := layout.fields.get(name or ""):
            current = sa.select(items.c.item_id, items.c[field.column]).where(on_site)
            former = sa.select(items.c.item_id, changes.c.old).where(
                on_site, changes.c.item_id == items.c.item_id, changes.c.field == name
            )
            for item_id, value in chain(stream(connection, current), stream(connection, former)):
                text = "" if value is None else fold(str(value))
                if text == wanted:
                    exact.add(item_id)
                elif name == roles.title and all(word in text for word in words):
                    loose.add(item_id)
    if is_url and not exact:  # the seed as the user's own list has it
        exact.update(connection.scalars(sa.select(items.c.item_id).where(on_site, items.c.seed == query)))
    return sorted(exact or loose)


def _folded(text: str) -> str:
    """Without case, accents and extra spaces."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not "\u0300" <= c <= "\u036f")
    return " ".join(text.casefold().split())


def timeline(connection: sa.Connection, layout: tables.Layout, item_id: int) -> Timeline:
    c, changes = layout.items.c, tables.changes
    columns = (c.site, c.item_json, c.first_seen, c.last_seen, c.removed_at, c.seed)
    site, text, *times, seed = connection.execute(sa.select(*columns).where(c.item_id == item_id)).one()
    latest_first = sa.select(changes).where(changes.c.item_id == item_id).order_by(changes.c.change_id.desc())
    values = orjson.loads(text)
    points = list(_points(layout, values, connection.execute(latest_first).all()))[::-1]
    return Timeline(item_id, site, values, times[0], times[1], times[2], seed_verdict(connection, seed), points)


def _points(layout: tables.Layout, values: Record, latest_first: Any) -> Iterator[Point]:
    """Back from today's values, undoing each change."""
    values = dict(values)
    for (time, run), group in groupby(latest_first, lambda row: (row.time, row.run)):
        rows = list(group)[::-1]
        edits = [row for row in rows if row.kind not in ("new", "removed")]
        unknown = [field.name for field in layout.fields.values() if field.added and field.added > time]
        then = values | {name: None for name in unknown if name in values}
        yield Point(time, run, list(dict.fromkeys(row.kind for row in rows)), [row.field for row in edits], then)
        values |= {row.field: layout.fields[row.field].from_change(row.old) for row in reversed(edits)}


def seed_verdict(connection: sa.Connection, url: str | None) -> Record | None:
    c = tables.seeds.c
    query = sa.select(c.url, c.verdict, c.reason, c.evidence, c.time).where(c.seed_id == tables.seed_id(url or ""))
    row = connection.execute(query).mappings().first()
    return {str(name): value for name, value in row.items()} if row else None


def last_changes(connection: sa.Connection, layout: tables.Layout) -> Generator[Change]:
    """As `diff` gives them; but each item is compared with its last known state, however many nights ago that was."""
    c, changes = layout.items.c, tables.changes
    query = sa.select(changes, c.item_json, c.source_url, c.seed).where(
        changes.c.item_id == c.item_id,
        changes.c.change_id > sa.select(tables.state.c.last_crawl_after).scalar_subquery(),
    )
    rows = stream(connection, query.order_by(changes.c.change_id))
    for (_, run, kind), group in groupby(rows, lambda row: (row.item_id, row.run, _item_kind(row))):
        edits = list(group)
        meta = {"source_url": edits[0].source_url, "seed": edits[0].seed, "run": run}
        fields = [_field_change(layout, row) for row in edits] if kind == "changed" else []
        yield Change(kind, orjson.loads(edits[0].item_json) | {"_meta": meta}, fields)


def _item_kind(row: Any) -> Kind:
    return "new" if row.kind == "new" else "removed" if row.kind == "removed" else "changed"


def _field_change(layout: tables.Layout, row: Any) -> FieldChange:
    field = layout.fields[row.field]
    return FieldChange(field.name, field.from_change(row.old), field.from_change(row.new), row.kind.replace("_", " "))
