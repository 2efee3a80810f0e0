"""One page, parsed once."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast
from urllib.parse import urljoin

from lxml import etree

Node = etree._Element
T = TypeVar("T")


class Document:
    """A page's text, tree and address. Readers share it, so none of them may change the tree."""

    def __init__(self, html: str | bytes, url: str, *, content_type: str = "", currency: str | None = None) -> None:
        """`content_type` is the response's header; `currency` is what the user says that the site's prices are in."""
        self.url = url
        self.currency = currency
        self.html = html if isinstance(html, str) else html.decode("utf-8", "replace")
        self._memo: dict[object, Any] = {}

    @cached_property
    def root(self) -> Node:
        """The <html> element, without comments. Raises PageRefused past a limit."""
        parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
        root = etree.fromstring(self.html.encode("utf-8", "replace"), parser)
        return etree.Element("html") if root is None else root

    @cached_property
    def language(self) -> str:
        """The declared language tag in lower case, such as "de-ch"; empty if there is none."""
        return (self.root.get("lang") or "").strip().lower().replace("_", "-")

    def resolve(self, href: str | None) -> str | None:
        """A link as a browser would follow it; None unless it leads to http or https."""
        try:
            url = urljoin(self.url, href.strip()) if href else ""
        except ValueError:
            return None
        return url if url.startswith(("http://", "https://")) else None

    def memo(self, compute: Callable[[Document], T]) -> T:
        """`compute(self)`, worked out once for this page."""
        if compute not in self._memo:
            self._memo[compute] = compute(self)
        return cast(T, self._memo[compute])
