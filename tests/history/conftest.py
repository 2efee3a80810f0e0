"""Each test has a database of its own."""

import pytest


@pytest.fixture(params=["sqlite", "postgresql"])
def uri(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "prices.db")
    return request.getfixturevalue("postgres").new_database()
