"""The URL of the image that an element shows, or will show once its scripts have run."""

from __future__ import annotations

import re
from collections.abc import Iterator

from extractor.dom.document import Document, Node

TEMPLATE_WIDTH = "800"

_LAZY = ("data-src", "data-original", "data-lazy-src", "data-lazy", "data-echo", "data-image", "data-img", "data-bg")
_LAZY_SETS = ("data-srcset", "data-lazy-srcset", "data-bgset")
_ALL_LAZY = frozenset(_LAZY + _LAZY_SETS)
_PLACEHOLDER = re.compile(
    r"(?:^|[/_.-])(?:placeholder|lazy[_-]?load|no[_-]?(?:image|photo|selection))[^/]{0,30}$"
    r"|(?:^|[/_-])(?:spacer|loading|loader|spinner|lazy|1x1)[\d_-]{0,9}\.(?:gif|png|svg)"
    r"|(?:^|/)(?:blank|pixel|transparent|empty|clear|grey|gray|px)\.(?:gif|png|svg)",
    re.I,
)
_SET_ENTRY = re.compile(r"[\s,]*(\S+?)(?:,(?=\s)|,?$|\s+(?:(\d{1,5}(?:\.\d+)?)[wx])?[^,]*)")
_BACKGROUND = re.compile(r"""url\(\s*['"]?([^'")]{1,2000})""")


def image_of(node: Node, document: Document) -> str | None:
    """The real image of an <img>, a <picture> or an element with a background; never a placeholder."""
    for href in _hrefs(node):
        href = href.strip().replace("{width}", TEMPLATE_WIDTH)
        is_real = href and "{" not in href and not _PLACEHOLDER.search(href.partition("?")[0][-200:])
        if is_real and (url := document.resolve(href)):
            return url
    return None


def has_backdrop(node: Node) -> bool:
    """Whether an element shows an image as its background."""
    return "url(" in node.get("style", "") or node.get("data-bg", node.get("data-bgset")) is not None


def _hrefs(node: Node) -> Iterator[str]:
    if node.tag == "picture":
        node = next(node.iter("img"), node)
    if not _ALL_LAZY.isdisjoint(node.keys()):
        yield from (node.get(name, "") for name in _LAZY)
        yield from (_largest(node.get(name, "")) for name in _LAZY_SETS)
    yield node.get("src", "")
    yield _largest(node.get("srcset", ""))
    parent = node.getparent()
    for picture in [node] if node.tag == "picture" else node.iterancestors("picture"):
        for source in picture.iter("source"):
            yield from (_largest(source.get(name, "")) for name in (*_LAZY_SETS, "srcset"))
    if found := _BACKGROUND.search(node.get("style", "")):
        yield found[1]
    if node.tag in ("meta", "link", "a"):
        yield node.get("content") or node.get("href", "")
    if parent is not None and node.tag == "img":
        yield from (copy.get("src", "") for copy in parent.iterfind("noscript/img"))


def _largest(srcset: str) -> str:
    if not srcset or srcset.startswith("data:"):
        return ""
    entries = [(float(size or 1), href) for href, size in _SET_ENTRY.findall(srcset[:8000])]
    return max(entries, key=lambda entry: entry[0])[1] if entries else ""
