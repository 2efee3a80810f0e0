"""Sitemaps and feeds: files that list the addresses of pages."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import Literal

from lxml import etree

from extractor.dom.document import Node
from extractor.dom.limits import MAX_SITEMAP_SIZE
from extractor.dom.links import Base
from extractor.errors import PageRefused

Kind = Literal["index", "sitemap", "feed"]

_ROOTS: dict[bytes, tuple[Kind, str]] = {
    b"sitemapindex": ("index", "sitemap"),
    b"urlset": ("sitemap", "url"),
    b"rss": ("feed", "item"),
    b"RDF": ("feed", "item"),
    b"feed": ("feed", "entry"),
}
_HEAD_SIZE = 16_384
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_FIRST_TAG = re.compile(rb"<(?:[A-Za-z][\w.-]{0,30}:)?([A-Za-z][\w.-]*)")
_HTML_START = re.compile(rb"\s*<(?:!doctype html|html)", re.IGNORECASE)
_BARE_AMPERSAND = re.compile(
    rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.DOTALL
)
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_ROOT_END = re.compile(rb"</(?:[\w.-]{1,30}:)?(?:sitemapindex|urlset|rss|RDF|feed)\s*>")
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"


@dataclass(frozen=True, slots=True)
class LinkList:
    """An index lists further sitemaps; a sitemap or a feed lists pages. `complete` is False if the file breaks off."""

    kind: Kind
    urls: list[str]
    complete: bool = True


def read_link_list(body: bytes, url: str) -> LinkList | None:
    """The addresses in a sitemap or feed, in order and once each; None for anything else.

    Raises PageRefused past the size limit or for a damaged gzip file.
    """
    if _HTML_START.match(body):
        return None
    if body.startswith(b"\x1f\x8b"):
        body = _decompressed(body)
    if body.startswith((b"\xff\xfe", b"\xfe\xff")):
        body = _DECLARATION.sub("", body.decode("utf-16", "replace")).encode()
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body[:8].lower().startswith((b"http://", b"https://")):
        return _plain_list(_within_limit(body), Base(url))
    first = _FIRST_TAG.search(_COMMENT.sub(b"", body[:_HEAD_SIZE])) if body.startswith(b"<") else None
    if first is None or first[1] not in _ROOTS:
        return None
    kind, entry_tag = _ROOTS[first[1]]
    if _ROOT_END.search(_within_limit(body)):
        return LinkList(kind, list(dict.fromkeys(_addresses(body, entry_tag, url))))
    # The file breaks off, perhaps inside an address, unless it is one empty element.
    ends = [found.end() for found in re.finditer(rf"</(?:\w{{1,30}}:)?{entry_tag}\s*>".encode(), body)]
    urls = list(dict.fromkeys(_addresses(body[: ends[-1]], entry_tag, url))) if ends else []
    return LinkList(kind, urls, complete=not ends and body.rstrip().endswith(b"/>"))


def _within_limit(body: bytes) -> bytes:
    if len(body) > MAX_SITEMAP_SIZE:
        raise PageRefused(f"the sitemap or feed is larger than {MAX_SITEMAP_SIZE // 2**20} MiB")
    return body


def _decompressed(body: bytes) -> bytes:
    from gzip import BadGzipFile, GzipFile

    try:
        return _within_limit(GzipFile(fileobj=BytesIO(body)).read(MAX_SITEMAP_SIZE + 1))
    except (BadGzipFile, EOFError, zlib.error) as error:
        raise PageRefused(f"the gzip file is damaged: {error}") from error


def _plain_list(body: bytes, base: Base) -> LinkList | None:
    lines = [line for line in map(str.strip, body.decode("utf-8", "replace").splitlines()) if line]
    urls = [url for line in lines if line[:4].lower() == "http" and "<" not in line and (url := base.resolve(line))]
    return LinkList("sitemap", list(dict.fromkeys(urls))) if 2 * len(urls) > len(lines) else None


def _addresses(body: bytes, entry_tag: str, url: str) -> Iterator[str]:
    # Escaping every other "&" keeps the queries of sloppy files whole, and leaves no entity to expand.
    body = _BARE_AMPERSAND.sub(lambda found: b"&amp;" if found[0] == b"&" else found[0], body)
    base = Base(url)
    entries = etree.iterparse(
        BytesIO(body), tag=f"{{*}}{entry_tag}", recover=True, resolve_entities=False, no_network=True, load_dtd=False
    )
    try:
        for _, entry in entries:
            link = _entry_link(entry) if entry_tag in ("item", "entry") else _location(entry)
            if link and (address := _base_of(entry, base).resolve(link)):
                yield address
            entry.clear()
    except etree.XMLSyntaxError as error:
        raise PageRefused(f"the sitemap or feed is not readable XML: {error}") from error
    for problem in entries.error_log:
        if problem.type_name == "ERR_RESOURCE_LIMIT":
            raise PageRefused("the sitemap or feed nests too deeply, or has a text that is too long")


def _base_of(entry: Node, base: Base) -> Base:
    for node in reversed([entry, *entry.iterancestors()]):
        if (declared := node.get(_XML_BASE)) and (address := base.resolve(declared)):
            base = Base(address)
    return base


def _location(entry: Node) -> str:
    """The entry's own <loc>, not that of an image or a video."""
    return (entry.findtext(str(entry.tag).removesuffix("url").removesuffix("sitemap") + "loc") or "").strip()


def _entry_link(entry: Node) -> str:
    """RSS gives the link as text and Atom as an attribute; an entry with neither may have an address as its id."""
    links = entry.findall("{*}link")
    found = [link.text for link in links]
    found += [link.get("href") for link in links if link.get("rel", "alternate") == "alternate"]
    ids = [node.text for node in entry.iterchildren("{*}guid", "{*}id") if node.get("isPermaLink") != "false"]
    found += [text for text in (*ids, entry.get(_RDF_ABOUT)) if text and text.strip().startswith("http")]
    return next((text.strip() for text in found if text and text.strip()), "")
