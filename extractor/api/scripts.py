"""Telling whether a page's scripts are still those that its data source was checked with."""

from __future__ import annotations

import re
from collections.abc import Iterable
from hashlib import sha256

from extractor.dom.document import Document
from extractor.dom.urls import same_site

MAX_FETCHED = 4

_VERSIONED = re.compile(r"(?=[a-zA-Z_]*\d)(?=[\d_]*[a-zA-Z])\w{8,}|\d{8,}|[?&]v(?:er(?:sion)?)?=|\d\.\d+\.\d")
_STRING = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'""")
_CODE = re.compile(r"[*/] ?\d+|(?<![\w$])[A-Za-z_$][\w$]*")
_LITERALS = frozenset({"true", "false", "null"})


def linked_scripts(document: Document) -> list[str]:
    return [url for node in document.root.iter("script") if (url := document.resolve(node.get("src")))]


def unversioned(urls: Iterable[str], page_url: str) -> list[str]:
    """The site's own scripts whose URLs would stay the same if they changed."""
    own = (url for url in urls if same_site(url, page_url) and not _VERSIONED.search(url.split("/", 3)[-1]))
    return list(own)[:MAX_FETCHED]


def fingerprint(urls: Iterable[str], inline: Iterable[str], fetched: Iterable[bytes]) -> str:
    """Of inline code only the names and factors count, since it may hold the page's own values as well."""
    code = {token for text in inline for token in _CODE.findall(_STRING.sub("", text))} - _LITERALS
    digest = sha256("\n".join([*urls, *sorted(code)]).encode("utf-8", "replace"))
    for body in fetched:
        digest.update(body)
    return digest.hexdigest()[:16]
