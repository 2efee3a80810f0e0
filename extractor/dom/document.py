"""One page, parsed once."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, TypeVar

from lxml import etree

from extractor.dom.encoding import decode
from extractor.dom.limits import MAX_PAGE_SIZE
from extractor.dom.links import Base
from extractor.dom.tree import parse
from extractor.errors import PageRefused

Node = etree._Element
T = TypeVar("T")

_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{2,8}){0,3}(?![a-z0-9])")
_LANGUAGE_METAS = ("content-language", "og:locale", "language", "dc.language", "inlanguage")


class Document:
    """A page's text, tree and URL. Readers share it, so none of them may change the tree."""

    def __init__(self, html: str | bytes, url: str, *, content_type: str = "", currency: str | None = None) -> None:
        """`content_type` is the response's header; `currency` is what the user says that the site's prices are in.

        Raises PageRefused if the page is past the size limit.
        """
        if len(html) > MAX_PAGE_SIZE:
            raise PageRefused(f"the page is larger than {MAX_PAGE_SIZE // 2**20} MiB")
        self.url = url
        self.currency = currency
        text, self.encoding = (html, "utf-8") if isinstance(html, str) else decode(html, content_type, url)
        self.html = text.removeprefix("\ufeff").replace("\0", "")
        self._memo: dict[object, Any] = {}

    @cached_property
    def root(self) -> Node:
        """The <html> element, without comments. Raises PageRefused past a limit."""
        return parse(self.html)

    @property
    def is_parsed(self) -> bool:
        return "root" in self.__dict__

    @cached_property
    def language(self) -> str:
        """The declared language tag in lower case, such as "de-ch"; empty if there is none."""
        if declared := _language_tag(self.root.get("lang")) or _language_tag(self.root.get("xml:lang")):
            return declared
        metas = {}
        for meta in self.root.iter("meta"):
            name = meta.get("http-equiv") or meta.get("property") or meta.get("name") or meta.get("itemprop") or ""
            metas[name.lower()] = meta.get("content")
        values = [*map(metas.get, _LANGUAGE_METAS), *(body.get("lang") for body in self.root.findall("body"))]
        return next(filter(None, map(_language_tag, values)), "")

    @cached_property
    def _base(self) -> Base:
        own = Base(self.url, self.encoding)
        href = next((node.get("href") for node in self.root.iter("base") if node.get("href") is not None), None)
        declared = own.resolve(href) if href else None
        return Base(declared, self.encoding) if declared else own

    def resolve(self, href: str | None) -> str | None:
        """A link as a browser would follow it; None unless it leads to http or https."""
        return self._base.resolve(href) if href and not href.isspace() else None

    def memo(self, compute: Callable[[Document], T]) -> T:
        """`compute(self)`, worked out once for this page."""
        if compute not in self._memo:
            self._memo[compute] = compute(self)
        value: T = self._memo[compute]
        return value

    def remember(self, compute: Callable[[Document], T], value: T) -> None:
        """Let `memo` give this for `compute`."""
        self._memo[compute] = value

    def recall(self, compute: Callable[[Document], T]) -> T | None:
        """What `memo` gave for `compute`, if it has been asked."""
        return self._memo.get(compute)

    def forget(self) -> None:
        """Drop what was worked out. It refers back to the page, whose tree would wait for the garbage collector."""
        self._memo.clear()


def per_page(compute: Callable[[Document], T]) -> Callable[[Document], T]:
    """Decorates a function of a page alone, so that it is worked out once for that page."""
    return wraps(compute)(lambda document: document.memo(compute))


def _language_tag(value: str | None) -> str:
    found = _LANGUAGE_TAG.match(value.strip().lower().replace("_", "-")) if value else None
    return found[0] if found else ""
