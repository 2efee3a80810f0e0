"""Filling a database from run records, and reading it with plain SQL as a user would."""

import sqlite3
from contextlib import closing

from extractor.history.database import Database
from extractor.history.writer import write_runs
from extractor.schemas import Product
from tests.reports.records import write_run


def rows(uri, query):
    if "://" in uri:
        import psycopg

        connection = psycopg.connect(uri)
    else:
        connection = sqlite3.connect(uri)
    with closing(connection):
        return connection.execute(query).fetchall()


def changes(uri, where="true"):
    query = f"SELECT name, kind, field, old, new FROM changes JOIN items USING (item_id) WHERE {where}"
    return rows(uri, query + " ORDER BY change_id")


class Nights:
    """`nights(items, …)` records the next day's run and writes it; it gives the rows that `changes` gained."""

    def __init__(self, uri, state, schema=Product, **options):
        self.uri, self.state, self.schema, self.runs = uri, state, schema, []
        self.database = Database(uri, **options)

    def __call__(self, items, **info):
        self.runs.append(write_run(self.state, len(self.runs) + 1, items, **info))
        return self.write(self.runs[-1])

    def write(self, run):
        self.database.prepare(self.schema)
        ((last,),) = rows(self.uri, "SELECT coalesce(max(change_id), 0) FROM changes")
        write_runs(self.database, [(run, "")])
        query = "SELECT item_id, kind, field, old, new FROM changes WHERE change_id > {} ORDER BY change_id"
        return rows(self.uri, query.format(last))
