"""Connecting to SQLite or PostgreSQL: transactions, one writer at a time, and errors without the password."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self
from urllib.parse import quote, unquote

import orjson
import sqlalchemy as sa
from pydantic import BaseModel
from scrapy.settings import BaseSettings

from extractor.checked import Checked
from extractor.errors import ExtractorError, InputError
from extractor.history.columns import field_types
from extractor.history.identity import check_field_names
from extractor.history.locations import POSTGRESQL, database_name, is_postgresql, sqlite_path
from extractor.history.tables import Layout, prepare_layout, read_layout
from extractor.sources import require, scheme_of

_CONNECT_SECONDS = 10
_WRITER_LOCK = int.from_bytes(b"extractr")


class Database:
    """No connection is kept between transactions, so a server may restart while the crawl runs.

    `key` names the fields that identify an item, as `diff --key` does. `wait_seconds` is the wait for another writer.
    """

    def __init__(self, uri: str, *, key: Sequence[str] = (), wait_seconds: float = 60) -> None:
        self.name, self.key = database_name(uri), key
        self._wait_seconds = wait_seconds
        self._secrets: list[str] = []
        self._path = None if is_postgresql(uri) else sqlite_path(uri)
        if self._path and scheme_of(uri) not in ("", "file", "sqlite"):
            raise InputError(f"a database is a file such as prices.db, or a postgresql:// URL; not {scheme_of(uri)}://")
        self._engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(self._path)) if self._path else self._server_url(uri),
            connect_args={"timeout": wait_seconds, "isolation_level": None} if self._path else {},
            poolclass=sa.NullPool,
            hide_parameters=True,
            json_serializer=lambda value: orjson.dumps(value).decode(),
        )

    @classmethod
    def from_settings(cls, uri: str, settings: BaseSettings) -> Self:
        key = [name.strip() for name in settings.getlist("EXTRACTOR_DATABASE_KEY")]
        return cls(uri, key=key, wait_seconds=Checked(settings).number("EXTRACTOR_DATABASE_WAIT_SECONDS"))

    def _server_url(self, uri: str) -> sa.URL:
        require("psycopg", "postgres")
        wrong = InputError("a PostgreSQL database is named as postgresql://USER:PASSWORD@HOST:PORT/NAME")
        if not (parts := POSTGRESQL.fullmatch(uri)):
            raise wrong
        try:
            url = sa.make_url(f"postgresql+psycopg://{parts['rest']}{(parts['query'] or '').replace('@', '%40')}")
        except (sa.exc.ArgumentError, ValueError):
            raise wrong from None
        password = parts["password"] and unquote(parts["password"])
        self._secrets = [secret for secret in (password, *url.normalized_query.get("password", ())) if secret]
        url = url.set(username=parts["user"] and unquote(parts["user"]), password=password)
        return url.update_query_dict({"connect_timeout": str(_CONNECT_SECONDS), **url.query})

    def prepare(self, schema: type[BaseModel]) -> None:
        """Make it ready for items of this schema, or raise why it cannot take them."""
        types = field_types(schema)
        check_field_names(self.key, types)
        if self._path:
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise ExtractorError(f"cannot make the folder for {self.name}: {error.strerror}") from error
        with self._transaction(writing=True) as connection:
            prepare_layout(connection, self.name, types)
        if self._path:
            with self._connection() as connection:  # readers and the writer then never wait for each other
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    @contextmanager
    def open(self, *, writing: bool = False) -> Iterator[tuple[sa.Connection, Layout]]:
        """One transaction, which sees one state of the tables and is stored whole or not at all."""
        if self._path and not self._path.is_file():
            raise InputError(f"there is no database {self.name}")
        with self._transaction(writing=writing) as connection:
            yield connection, read_layout(connection, self.name)

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[sa.Connection]:
        with self._connection() as connection:
            if self._path:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
            elif writing:
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = {max(1, int(self._wait_seconds * 1000))}")
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_WRITER_LOCK)))
            else:
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield connection
            connection.commit()

    @contextmanager
    def _connection(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            if isinstance(error.orig, sqlite3.Error) and "not a database" in str(error.orig):
                raise InputError(f"{self.name} is not an SQLite database") from None
            raise ExtractorError(f"cannot use the database {self.name}: {self._first_line(error.orig)}") from None

    def _first_line(self, error: Any) -> str:
        text = str(error)
        for secret in self._secrets:
            text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
        return text.strip().partition("\n")[0]


def stream(connection: sa.Connection, query: sa.Select[Any]) -> Iterator[Any]:
    """The rows, of which only a few are in memory at once."""
    with connection.execute(query.execution_options(yield_per=1000)) as rows:
        yield from rows
