"""The database's layout: making it, checking it, and widening it when the schema has gained a field."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from hashlib import blake2b

import sqlalchemy as sa

from extractor.errors import InputError
from extractor.history.columns import JSON, Field, UtcTime, column_name
from extractor.history.identity import roles_of

VERSION = 1

# In SQLite only INTEGER makes a key the row's own number, and it has 64 bits.
_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_FIXED = sa.MetaData()

changes = sa.Table(
    "changes",
    _FIXED,
    sa.Column("change_id", _ID, primary_key=True),
    sa.Column("item_id", _ID, nullable=False, index=True),
    sa.Column("time", UtcTime, nullable=False),
    sa.Column("run", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("field", sa.Text),
    sa.Column("old", sa.Text),
    sa.Column("new", sa.Text),
)
seeds = sa.Table(
    "seeds",
    _FIXED,
    sa.Column("seed_id", _ID, primary_key=True, autoincrement=False),  # a URL may be too long for an index
    sa.Column("url", sa.Text, nullable=False),
    sa.Column("verdict", sa.Text, nullable=False),
    sa.Column("reason", sa.Text),
    sa.Column("evidence", sa.Text),
    sa.Column("time", UtcTime, nullable=False),
    sa.Column("run", sa.Text, nullable=False),
    sa.Column("shares_items", sa.Boolean, nullable=False),
)
# The items of a distributed job, until all of its workers have sent theirs.
staged = sa.Table(
    "extractor_staged",
    _FIXED,
    sa.Column("id", _ID, primary_key=True),
    sa.Column("job", sa.Text, nullable=False),
    sa.Column("lines", sa.LargeBinary, nullable=False),
)
_fields = sa.Table(
    "extractor_fields",
    _FIXED,
    sa.Column("position", _ID, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("column", sa.Text, nullable=False),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("added", UtcTime),
)
# One row. The last crawl wrote the changes after `last_crawl_after`.
state = sa.Table(
    "extractor_state",
    _FIXED,
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("last_crawl_after", _ID, nullable=False, default=0),
)


class Layout:
    """The table `items`, whose columns depend on the fields."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self.fields = {field.name: field for field in fields}
        self.roles = roles_of(tuple(self.fields))
        self.items = sa.Table(
            "items",
            sa.MetaData(),
            sa.Column("item_id", _ID, primary_key=True, autoincrement=False),
            sa.Column("site", sa.Text, nullable=False),
            *(sa.Column(field.column, field.sql_type) for field in fields),
            sa.Column("first_seen", UtcTime, nullable=False),
            sa.Column("last_seen", UtcTime, nullable=False),
            sa.Column("removed_at", UtcTime),
            sa.Column("run", sa.Text),
            sa.Column("seed", sa.Text),
            sa.Column("source_url", sa.Text),
            sa.Column("seed_columns", JSON),
            sa.Column("item_json", sa.Text, nullable=False),
        )


def seed_id(url: str) -> int:
    return int.from_bytes(blake2b(url.encode(), digest_size=8).digest()) >> 1


def read_layout(connection: sa.Connection, name: str) -> Layout:
    """`name` is the database's, for messages."""
    if not sa.inspect(connection).has_table(state.name):
        raise InputError(f"{name} holds no items of ours: fill it with `scrapy crawl … -o`")
    version = connection.scalar(sa.select(state.c.version)) or 0
    if version > VERSION:
        raise InputError(f"{name} has version {version}, and this extractor reads up to {VERSION}: upgrade it")
    rows = connection.execute(sa.select(_fields).order_by(_fields.c.position))
    return Layout([Field(*row[1:]) for row in rows])


def prepare_layout(connection: sa.Connection, name: str, types: Mapping[str, str]) -> None:
    """Make the tables, or add the columns that the fields in `types` need. Nothing is ever dropped."""
    existing = set(sa.inspect(connection).get_table_names())
    if state.name in existing:
        _widen(connection, name, types)
        return
    if taken := existing & {"items", *_FIXED.tables}:
        raise InputError(f"{name} has a table {min(taken)} that is not ours: name a database of its own")
    fields = _new_fields(Layout([]), types, None)
    _FIXED.create_all(connection)
    Layout(fields).items.create(connection)
    connection.execute(_fields.insert(), list(map(asdict, fields)))
    connection.execute(state.insert(), {"version": VERSION})


def _widen(connection: sa.Connection, name: str, types: Mapping[str, str]) -> None:
    layout = read_layout(connection, name)
    if layout.roles.title and layout.roles.title not in types:
        raise InputError(f"{name} holds another type of item, with a field {layout.roles.title!r}: name a new database")
    for field in layout.fields.values():
        if types.get(field.name, field.type) != field.type:
            raise InputError(
                f"the field {field.name!r} is {field.type} in {name}, and {types[field.name]} in the schema: "
                "rename the field, or name a new database"
            )
    quote = connection.dialect.identifier_preparer.quote
    for field in _new_fields(layout, types, datetime.now(UTC)):
        sql_type = field.sql_type.compile(connection.dialect)
        connection.execute(sa.text(f"ALTER TABLE items ADD COLUMN {quote(field.column)} {sql_type}"))
        connection.execute(_fields.insert(), asdict(field))
    for table in (layout.items, changes, seeds):  # fails now if this user may only read
        connection.execute(table.update().values(run=table.c.run).where(sa.false()))


def _new_fields(layout: Layout, types: Mapping[str, str], added: datetime | None) -> list[Field]:
    taken = set(layout.items.c.keys())
    fields = []
    for name, kind in types.items():
        if name not in layout.fields:
            fields.append(Field(name, column_name(name, taken), kind, added))
            taken.add(fields[-1].column)
    return fields
