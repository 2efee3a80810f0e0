"""One entry of a seeds file: a URL with its extra columns, or the reason why it is none."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from extractor.seeds.credentials import without_credentials

MAX_URL_LENGTH = 8192
SEED_FILE_SUFFIXES = frozenset({".json", ".jsonl", ".jl", ".ndjson", ".csv", ".tsv", ".txt", ".xlsx"})

# Names of the URL column, folded by `url_column_rank`; of several in one file, the earliest here wins.
_URL_COLUMNS = """url starturl seedurl seed pageurl producturl listingurl categoryurl shopurl uri link productlink href
    loc lien enlace weblink webadresse website webseite siteweb sitioweb webaddress homepage address adresse site domain
    page ссылка 链接 网址 リンク"""
_RANKS = {name: rank for rank, name in enumerate(_URL_COLUMNS.split())}

# A line that begins so is no entry. The last is the fence around a list copied from a chat or a Markdown page.
COMMENT_MARKS = ("#", "// ", "```")

_ORDINARY = re.compile(r"https?://[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63})+(?:/[!-~]*)?", re.ASCII)
_HOST = re.compile(r"[\w-]{1,63}(?:\.[\w-]{1,63})*\.?|[0-9a-f:.]+")
_SCHEME = re.compile(r"([a-z][a-z0-9+-]*):(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_LOCAL_HOST = re.compile(r"localhost|\d{1,3}(?:\.\d{1,3}){3}|[0-9a-f]*:[0-9a-f:.]+")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\xad"))
_QUOTES = frozenset({'""', "''", "<>", "“”", "‘’"})
_FILE_ENDINGS = SEED_FILE_SUFFIXES | {".html", ".htm", ".php", ".xml", ".gz", ".xls", ".pdf", ".jpg", ".png"}


@dataclass(slots=True)
class Seed:
    """An http(s) URL to start from, and the other columns of its row as JSON values."""

    url: str
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class BadRow:
    """An entry that cannot be crawled. `position` is like "line 7" or "entry 3"."""

    position: str
    reason: str

    def __str__(self) -> str:
        return f"{self.position}: {self.reason}"


Entry = Seed | BadRow


class NotAUrl(ValueError):
    """Says why a text is no seed."""


def entry(text: str, extra: dict[str, Any], position: str) -> Entry:
    """The seed that `text` gives, or a bad row."""
    try:
        return Seed(clean_url(text), extra)
    except NotAUrl as error:
        return BadRow(position, f"{shown(text)} {error}")


def shown(value: object) -> str:
    """A value, short and safe to print, without the password that a URL may hold."""
    text = without_credentials(repr(value)[:MAX_URL_LENGTH])
    return text if len(text) <= 80 else text[:79] + "…"


def is_url(value: object) -> bool:
    """Whether `value` would make a seed."""
    try:
        return isinstance(value, str) and bool(clean_url(value))
    except NotAUrl:
        return False


def is_full_url(value: object) -> bool:
    """Whether `value` is a seed that spells out its scheme, as no name or remark does."""
    return isinstance(value, str) and "://" in value and is_url(value)


@lru_cache(maxsize=512)
def url_column_rank(name: str) -> int | None:
    """How surely a column or key with this name holds the seed URL (0 is surest); None if it says no such thing."""
    folded = re.sub(r"[\W_]", "", name.casefold())
    return _RANKS.get(folded, _RANKS.get(folded.removesuffix("s")))


def names_own_url(name: str) -> bool:
    """Whether a key is like "url" or "link", and not like "site", which may only say whose URLs follow."""
    rank = url_column_rank(name)
    return rank is not None and rank <= _RANKS["href"]


def clean_url(text: str) -> str:
    """`text` as an absolute http(s) URL."""
    if len(text) > MAX_URL_LENGTH:
        raise NotAUrl(f"is longer than {MAX_URL_LENGTH} characters")
    if _ORDINARY.fullmatch(text):
        return text
    url = text.translate(_INVISIBLE).strip()
    if url[:1] + url[-1:] in _QUOTES:
        url = url[1:-1].strip()
    if not url.replace("\xa0", " ").isprintable():
        raise NotAUrl("holds a line break or a control character")
    if re.search(r"\shttps?://", url):
        raise NotAUrl("holds more than one URL, or words before the URL")
    scheme = _SCHEME.match(url)
    if not scheme:
        return _with_scheme(url.removeprefix("//"))
    if scheme[1].lower() not in ("http", "https"):
        raise NotAUrl("is not an http or https URL")
    _host_of(url)
    return scheme[1].lower() + url[len(scheme[1]) :]


def _with_scheme(address: str) -> str:
    host = _host_of("//" + address)
    if "@" not in address.partition("/")[0]:  # which would be an e-mail address
        if _LOCAL_HOST.fullmatch(host):
            return "http://" + address
        name, _, ending = host.rstrip(".").rpartition(".")
        is_domain = len(ending) > 1 and (ending.isalpha() or ending.startswith("xn--"))
        if name and is_domain and f".{ending}" not in _FILE_ENDINGS:
            return "https://" + address
    raise NotAUrl("is not a URL")


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        host, _ = parts.hostname, parts.port  # reading the port checks it
    except ValueError:
        raise NotAUrl("has an invalid host or port") from None
    if not host or not _HOST.fullmatch(host) or host in ("http", "https"):
        raise NotAUrl("is not a URL")
    return host
