"""What a record's links say: whether they lead to an item's own page, which one, and what it is called there."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from urllib.parse import unquote

from extractor.dom.document import Document, Node
from extractor.dom.text import has_mark, mark_pattern
from extractor.dom.tree import lineage
from extractor.dom.urls import canonical, split
from extractor.locales.urls import PRODUCT_FOLDERS

_WORD = re.compile(r"(?<![^\W_])(?!\d{5})[^\W_]+")  # longer numbers are ids
VARIANT = re.compile(r"[?&](?:variant|colou?r|size|dwvar\w*)=[^&]*|#(?![/!]).*")
_ACTION_LINK = re.compile(
    r"^(?:#(?![/!])|javascript:|mailto:|tel:|$)|add[-_]?to[-_]?(?:cart|basket|bag|wish)|[?&](?:add|buy|buy_now)="
    r"|action=(?:add|buy)|cart/add|^[^?#]*\.(?:jpe?g|png|webp|gif)(?:[?#]|$)",
    re.I,
)
_SERVICE_LINK = re.compile(
    r"(?:^|/)(?:cart|basket|warenkorb|panier|checkout|wishlist|(?:product_)?compare|login)(?:\.\w+)?(?:[/?]|$)", re.I
)
_MAKER = mark_pattern("brand", "vendor", "manufacturer", "seller", "author", "artist")
_MAKER_PATH = re.compile(r"/(?:brand|vendor|manufacturer|seller|merchant|author|marke|marque|marca)s?/[^/]{1,80}/?$")
_LATER_PAGE = re.compile(r"(?:page|seite|pagina|strona|sida|offset|start|[?&]p|[?&]pg)[=/_-]?(?:[2-9]|[1-9]\d)", re.I)


@lru_cache(maxsize=1024)
def is_page_link(href: str) -> bool:
    """Whether a link leads to a page, and does not run a script, buy something or show an image."""
    return not _ACTION_LINK.search(href.strip()[:500])


@lru_cache(maxsize=1024)
def is_product_link(href: str) -> bool:
    """Whether a link could be a product's, with no name on it to say so: not the cart's or a wish list's."""
    return is_page_link(href) and not _SERVICE_LINK.search(href[:500])


def links_of(nodes: Sequence[Node]) -> tuple[str, ...]:
    """The first few URLs in `nodes` that could be a product's."""
    hrefs = (link.get("href", "") for node in nodes for link in islice(node.iter("a"), 20))
    return tuple(islice(filter(is_product_link, hrefs), 4)) or tuple(filter(None, map(scripted_link, nodes)))


def products_linked(nodes: Sequence[Node]) -> frozenset[str]:
    """As `links_of`, without what selects a size or a colour."""
    return frozenset(VARIANT.sub("", link) for link in links_of(nodes))


def scripted_link(node: Node) -> str | None:
    """The URL that a card keeps for a script to open."""
    return node.get("data-href") or node.get("data-url") or node.get("data-product-url")


def main_link(run: Sequence[Node]) -> tuple[str, bool]:
    """The product link that a card has most often, and whether it alone is there more than once."""
    hrefs = [link.get("href", "") for root in run for link in root.iter("a")]
    counts = Counter(href.partition("#")[0] for href in hrefs if is_product_link(href)).most_common(2)
    if not counts:
        return "", False
    return counts[0][0], counts[0][1] > 1 and (len(counts) == 1 or counts[1][1] == 1)


def leads_to_maker(link: Node) -> bool:
    """Whether a link's URL or class says that it names a brand or a seller, and not a product."""
    return bool(_MAKER_PATH.search(link.get("href", ""))) or any(has_mark(node, _MAKER) for node in lineage(link, 2))


def link_away(node: Node, document: Document) -> str | None:
    """Where a link leads, unless that is this page or an image."""
    href = (node.get("href") or "").strip()
    if not is_page_link(href) or not (url := document.resolve(href)):
        return None
    return None if is_this_page(url, document) and not _other_item(url, document.url) else url


def _other_item(url: str, own: str) -> bool:
    """On `/item?id=7`, `/item?id=8` is another product."""
    theirs, ours = (dict(pair.partition("=")[::2] for pair in split(one)[3].split("&")) for one in (url, own))
    return any(name and ours.get(name, value) != value for name, value in theirs.items())


def is_this_page(url: str, document: Document) -> bool:
    """Whether a URL is this page's, perhaps with another variant or host."""
    return page_key(url) in document.memo(_own_keys)


def _own_keys(document: Document) -> set[str]:
    declared = canonical_link(document)
    return {page_key(document.url), *([page_key(declared)] if declared and page_key(declared) else [])}


def canonical_link(document: Document) -> str | None:
    """The URL that the page names as its own."""
    return document.memo(_canonical_link)


def remember_canonical_link(document: Document, url: str | None) -> None:
    """For a page that another tree of it has been read from, so that it need not be parsed."""
    document.remember(_canonical_link, url)


def _canonical_link(document: Document) -> str | None:
    links = (link for link in document.root.iter("link") if (link.get("rel") or "").lower() == "canonical")
    return next((document.resolve(link.get("href")) for link in links), None)


def page_key(url: str) -> str:
    """What tells one product's URL from another's: the path and route, or the query where a script serves all."""
    _, _, path, query, route = split(canonical(url))
    path = unquote(path).rstrip("/").lower()
    if query and (not path or path.endswith((".php", ".asp", ".aspx", ".jsp", ".cfm", ".cgi", ".do"))):
        path += f"?{query}"
    return path + (f"#{route}" if route.startswith(("/", "!")) and not path else "")


def folder_of(url: str) -> str:
    """The first folder of a URL and its depth, which the products of one shop have in common; else empty."""
    parts = url.partition("?")[0].rstrip("/").lower().split("/")[3:]
    return f"{parts[0]}/{len(parts)}" if len(parts) > 1 else ""


def is_product_url(url: str) -> bool:
    """Whether an absolute URL has one of the folders in which shops keep single products, as in "/p/oak-stool"."""
    folders = url[:400].partition("?")[0].partition("#")[0].lower().rstrip("/").split("/")[3:]
    return len(folders) > 1 and folders[-2] in PRODUCT_FOLDERS


def is_later_page(url: str) -> bool:
    return bool(_LATER_PAGE.search(url))


@lru_cache(maxsize=1024)
def slug_of(href: str) -> frozenset[str]:
    """The words of the wordiest folder among the last three of a URL."""
    folders = unquote(href[:400].partition("?")[0].partition("#")[0]).lower().rstrip("/").split("/")
    folders = folders[3:] if "//" in href[:8] else folders
    if "products" in folders[:-1]:  # "/collections/NAME/products/NAME"
        folders = folders[folders.index("products") + 1 :]
    return max((frozenset(_WORD.findall(folder)) for folder in reversed(folders[-3:])), key=len, default=frozenset())


def agreement(text: str, slug: frozenset[str]) -> float:
    """From 0 to 1, how far a text and a URL have the same words."""
    if len(slug) < 2:
        return 0.0
    words = set(_WORD.findall(text.lower()))
    return 2 * len(words & slug) / (len(words) + len(slug))
