"""One PostgreSQL server for all tests here; each test has a database of its own."""

import shutil

import pytest

from tests.support.servers import PostgresServer


@pytest.fixture(scope="session")
def postgres():
    server = PostgresServer()
    yield server
    server.stop()
    shutil.rmtree(server.folder)


@pytest.fixture(params=["sqlite", "postgresql"])
def uri(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "prices.db")
    return request.getfixturevalue("postgres").new_database()
