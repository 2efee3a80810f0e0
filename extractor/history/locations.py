"""How a user names a database, and how messages name it. Cheap to import: every crawl asks about its feeds."""

from __future__ import annotations

import re
from pathlib import Path

from extractor.sources import local_path, scheme_of

_FILE_ENDINGS = (".db", ".sqlite", ".sqlite3")
# A password may hold any character, which URL parsers would take for the end of the login.
POSTGRESQL = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://(?:(?P<user>[^:/@?]*)(?::(?P<password>.*))?@)?(?P<rest>[^@?]*)(?P<query>\?.*)?",
    re.IGNORECASE | re.DOTALL,
)


def is_database(uri: str) -> bool:
    is_file = "://" not in uri or scheme_of(uri) == "file"
    return uri.lower().endswith(_FILE_ENDINGS) if is_file else scheme_of(uri) == "sqlite" or is_postgresql(uri)


def is_postgresql(uri: str) -> bool:
    return bool(re.match(r"postgres(?:ql)?(?:\+\w+)?://", uri, re.IGNORECASE))


def sqlite_path(uri: str) -> Path:
    """Of a path, a file:// URL, or SQLAlchemy's sqlite:///PATH."""
    return local_path(uri[len("sqlite:///") :] if scheme_of(uri) == "sqlite" else uri)


def database_name(uri: str) -> str:
    """Without the login, and without the options, among which a password may be."""
    if not is_postgresql(uri):
        return str(sqlite_path(uri))
    parts = POSTGRESQL.fullmatch(uri)
    return f"postgresql://{parts['rest'] if parts else '…'}"
