"""Sitemaps and feeds: files that list the URLs of pages."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import Literal

from lxml import etree

from extractor.dom.document import Node
from extractor.dom.limits import MAX_SITEMAP_SIZE
from extractor.dom.links import Base
from extractor.dom.urls import split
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
_EMPTY_ROOT = re.compile(rb"<(?:[\w.-]{1,30}:)?(?:sitemapindex|urlset|rss|RDF|feed)\b[^<>]*+(?<=/)>\s*\Z")
_NOT_MARKUP = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_PLAIN_START = re.compile(rb"(?:#[^\n]*+\s*+)*+https?://", re.IGNORECASE)
_SITEMAP_LINE = re.compile(rb"(?:^|\r)[ \t]*+site-?map[ \t]*+:[ \t]*+([^\s#]++)", re.IGNORECASE | re.MULTILINE)
_GZIP = b"\x1f\x8b"
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"


@dataclass(frozen=True, slots=True)
class LinkList:
    """An index, or a robots.txt, lists further sitemaps; a sitemap or a feed lists pages."""

    kind: Kind
    urls: list[str]
    complete: bool = True
    """False if the file breaks off, or some of its entries could not be read."""
    next_url: str | None = None
    """The next part of a paged or archived feed (RFC 5005)."""
    lastmods: dict[str, str] = field(default_factory=dict, compare=False)
    """For each URL of a sitemap that has one."""


def read_link_list(body: bytes, url: str) -> LinkList | None:
    """The URLs in a sitemap, a feed or a robots.txt, in order and once each; None for anything else.

    Raises PageRefused past the size limit or for a damaged gzip file.
    """
    if _HTML_START.match(body):
        return None
    is_whole = True
    if body.startswith(_GZIP):
        body, is_whole = _decompressed(body)
    if body.startswith((b"\xff\xfe", b"\xfe\xff")):
        body = _DECLARATION.sub("", body.decode("utf-16", "replace")).encode()
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith(b"<"):
        found = _xml_list(body, url)
    elif is_robots_txt(url):
        found = LinkList("index", robots_sitemaps(body, url) or usual_sitemaps(url)[:1])
    else:
        found = _plain_list(body if is_whole else body.rpartition(b"\n")[0], Base(url))
    if found is None and not is_whole:
        raise PageRefused("the gzip file is damaged: it breaks off")
    return found if is_whole or found is None else replace(found, complete=False)


def is_robots_txt(url: str) -> bool:
    return split(url)[2].lower() == "/robots.txt"


def robots_sitemaps(body: bytes, url: str) -> list[str]:
    """The sitemaps that a robots.txt names."""
    base = Base(url)
    named = (found.decode("utf-8", "replace") for found in _SITEMAP_LINE.findall(_within_limit(body)))
    return list(dict.fromkeys(filter(None, map(base.resolve, named))))


def usual_sitemaps(url: str) -> list[str]:
    """Where a site keeps its sitemap when robots.txt names none, likeliest first."""
    return [Base(url).origin + path for path in ("/sitemap.xml", "/sitemap_index.xml")]


def _within_limit(body: bytes) -> bytes:
    if len(body) > MAX_SITEMAP_SIZE:
        raise PageRefused(f"the sitemap or feed is larger than {MAX_SITEMAP_SIZE // 2**20} MiB")
    return body


def _decompressed(body: bytes) -> tuple[bytes, bool]:
    """The members of a gzip file, and whether the last one ends. What follows them, such as a newline, is ignored."""
    text = bytearray()
    while body.startswith(_GZIP):
        member = zlib.decompressobj(zlib.MAX_WBITS | 16)
        try:
            text += member.decompress(body, MAX_SITEMAP_SIZE + 1 - len(text))
        except zlib.error as error:
            raise PageRefused(f"the gzip file is damaged: {error}") from error
        if not member.eof or len(text) > MAX_SITEMAP_SIZE:
            return _within_limit(bytes(text)), False
        body = member.unused_data
    return bytes(text), True


def _plain_list(body: bytes, base: Base) -> LinkList | None:
    if not _PLAIN_START.match(body):
        return None
    text = _within_limit(body).decode("utf-8", "replace")
    lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
    urls = [url for line in lines if line[:4].lower() == "http" and "<" not in line and (url := base.resolve(line))]
    if 2 * len(urls) <= len(lines):
        return None
    return LinkList("sitemap", list(dict.fromkeys(urls)), complete=len(urls) == len(lines))


def _xml_list(body: bytes, url: str) -> LinkList | None:
    first = _FIRST_TAG.search(_COMMENT.sub(b"", body[:_HEAD_SIZE]))
    if first is None or first[1] not in _ROOTS:
        return None
    kind, entry_tag = _ROOTS[first[1]]
    entry_end = re.compile(rf"</(?:\w{{1,30}}:)?{entry_tag}\s*>".encode())
    is_whole = bool(_ROOT_END.search(_within_limit(body)))
    if not is_whole:  # It breaks off, perhaps inside a URL, unless it is one empty element.
        end = max((found.end() for found in entry_end.finditer(body)), default=0)
        if not end:
            return LinkList(kind, [], complete=bool(_EMPTY_ROOT.search(body)))
        body = body[:end]
    urls: dict[str, str] = {}
    next_url, count = None, 0
    for node, base in _elements(body, (entry_tag, "link") if kind == "feed" else (entry_tag,), url):
        if str(node.tag).rpartition("}")[2] == "link":
            next_url = next_url or _next_part(node, base)
            continue
        count += 1
        link = _entry_link(node) if kind == "feed" else _text(node, "loc")
        if link and (resolved := base.resolve(link)):
            urls[resolved] = _text(node, "lastmod") if kind == "sitemap" else ""
        node.clear()
    # A parser that recovers from damage in the middle of a file drops entries without a word.
    is_whole = is_whole and count >= len(entry_end.findall(_NOT_MARKUP.sub(b"", body)))
    return LinkList(kind, list(urls), is_whole, next_url, {url: when for url, when in urls.items() if when})


def _elements(body: bytes, tags: tuple[str, ...], url: str) -> Iterator[tuple[Node, Base]]:
    """Each element of these names, with what its links are relative to."""
    # Escaping every other "&" keeps the queries of sloppy files whole, and leaves no entity to expand.
    body = _BARE_AMPERSAND.sub(lambda found: b"&amp;" if found[0] == b"&" else found[0], body)
    base, names = Base(url), [f"{{*}}{tag}" for tag in tags]
    elements = etree.iterparse(
        BytesIO(body), tag=names, recover=True, resolve_entities=False, no_network=True, load_dtd=False
    )
    try:
        for _, node in elements:
            yield node, _base_of(node, base)
    except etree.XMLSyntaxError as error:
        raise PageRefused(f"the sitemap or feed is not readable XML: {error}") from error
    for problem in elements.error_log:
        if problem.type_name == "ERR_RESOURCE_LIMIT":
            raise PageRefused("the sitemap or feed nests too deeply, or has a text that is too long")


def _next_part(link: Node, base: Base) -> str | None:
    """Where a link of the feed itself, not of an entry, leads on to."""
    is_onward = link.get("rel") in ("next", "prev-archive") and not list(link.iterancestors("{*}entry", "{*}item"))
    return base.resolve(href) if is_onward and (href := link.get("href")) else None


def _base_of(entry: Node, base: Base) -> Base:
    for node in reversed([entry, *entry.iterancestors()]):
        if (declared := node.get(_XML_BASE)) and (url := base.resolve(declared)):
            base = Base(url)
    return base


def _text(entry: Node, name: str) -> str:
    """The entry's own <loc> or <lastmod>, not that of an image or a video."""
    return (entry.findtext(str(entry.tag).removesuffix("url").removesuffix("sitemap") + name) or "").strip()


def _entry_link(entry: Node) -> str:
    """RSS gives the link as text and Atom as an attribute; an entry with neither may have a URL as its id."""
    links = entry.findall("{*}link")
    found = [link.text for link in links]
    found += [link.get("href") for link in links if link.get("rel", "alternate") == "alternate"]
    ids = [node.text for node in entry.iterchildren("{*}guid", "{*}id") if node.get("isPermaLink") != "false"]
    found += [text for text in (*ids, entry.get(_RDF_ABOUT)) if text and text.strip().startswith("http")]
    return next((text.strip() for text in found if text and text.strip()), "")
