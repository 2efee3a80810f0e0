"""Text to a tree, with the content where a browser would put it; and ways to move about in the tree."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, cast

from lxml import etree

from extractor.dom.limits import MAX_ATTRIBUTES, MAX_DEPTH, MAX_ELEMENTS
from extractor.errors import PageRefused

Node = etree._Element

_HEAD_TAGS = frozenset({"title", "meta", "link", "base", "script", "style", "noscript", "template", "noframes"})
_TOO_DEEP = etree.XPath(f"boolean({'/*' * (MAX_DEPTH + 1)})")
_ATTRIBUTE = rb"""[\s/]*+[^\s>/=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+"""
# Matches a whole page unless it has a tag, or script that looks like one, with too many attributes.
_MODEST_TAGS = re.compile(
    rb"(?:[^<]*+<(?:[^>]{0,%d}+>|[a-zA-Z](?:%b){0,%d}+(?![\s/]*+[^\s>/=])|(?![a-zA-Z])))*+[^<]*+"
    % (MAX_ATTRIBUTES, _ATTRIBUTE, MAX_ATTRIBUTES)
)
_SMALL_PAGE = 50_000
# A ">" in a quoted value misleads that pattern, so the parser itself counts where that could cost it minutes.
_LARGE_PAGE = 700_000
_MAX_STREAMED_PARTS = 300
_DEPTH_REASON = f"the page nests elements more than {MAX_DEPTH} deep"


def parse(html: str) -> Node:
    """The <html> element, without comments. Raises PageRefused rather than give a tree that was cut short."""
    data = html.encode("utf-8", "replace")
    tags = data.count(b"<")
    if tags > MAX_ELEMENTS and tags - data.count(b"</") > MAX_ELEMENTS:
        raise PageRefused(f"the page has more than {MAX_ELEMENTS:,} elements")
    if len(data) > _LARGE_PAGE or (len(data) > _SMALL_PAGE and not _MODEST_TAGS.fullmatch(data)):
        etree.fromstring(data, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=cast(Any, _AttributeLimit())))
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    root: Node | None = etree.fromstring(data, parser) if data else None
    for error in parser.error_log.filter_from_fatals():
        if error.type_name in ("ERR_RESOURCE_LIMIT", "ERR_NO_MEMORY"):
            raise PageRefused(_DEPTH_REASON if "depth" in error.message else "the page is too large to parse")
    if root is None:
        return etree.Element("html")
    _gather_into_body(root)
    if b' hidden id="S:' in data:
        _place_streamed_parts(root)
    if tags > MAX_DEPTH and _TOO_DEEP(root):
        raise PageRefused(_DEPTH_REASON)
    return root


class _AttributeLimit:
    """A parser target that builds no tree, which is the slow part."""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(attributes) > MAX_ATTRIBUTES:
            raise PageRefused(f"an element has more than {MAX_ATTRIBUTES:,} attributes")

    def close(self) -> None:
        return None


def _gather_into_body(root: Node) -> None:
    """libxml2 leaves content after </body> or </html> outside the body, and HTML5 elements in an unclosed <head>."""
    head, body = root.find("head"), root.find("body")
    early = [] if head is None else [node for node in head if node.tag not in _HEAD_TAGS]
    late = [] if body is None else list(body.itersiblings())
    late += root.itersiblings()
    if not early and not late and (body is None or not (body.tail or "").strip()):
        return
    if body is None:
        body = etree.SubElement(root, "body")
    body[:0] = early
    if body.tail and body.tail.strip():
        etree.SubElement(body, "span").text, body.tail = body.tail, None
    body.extend(late)
    for node in late:
        if node.tag in ("html", "body"):
            for wrapper in list(node.iter("html", "head", "body")):
                wrapper.tag = "div"


def _place_streamed_parts(root: Node) -> None:
    """React sends a late part as <div hidden id="S:1">, which its script moves to <template id="B:1"> or "P:1"."""
    places = {name[2:]: node for node in root.iter("template") if (name := node.get("id", ""))[:2] in ("B:", "P:")}
    parts = [node for node in root.iter("div") if node.get("id", "")[:2] == "S:" and node.get("hidden") is not None]
    for part in parts[:_MAX_STREAMED_PARTS]:
        place = places.pop(part.get("id", "")[2:], None)
        if place is None or part in place.iterancestors():
            continue
        # Cards must stay children of their grid, so the part's own wrapper is left behind.
        contents, tail = list(part), place.tail or ""
        place.tail, part.text = part.text, None
        after = place
        for node in contents:
            after.addnext(node)
            after = node
        after.tail = (after.tail or "") + tail


def lineage(node: Node, levels: int = MAX_DEPTH) -> list[Node]:
    """An element and its nearest ancestors, `levels` in all at most."""
    return [node, *islice(node.iterancestors(), levels - 1)]


def up_to(node: Node, scope: Node) -> Iterator[Node]:
    """`node` and its ancestors below `scope`."""
    current: Node | None = node
    while current is not None and current is not scope:
        yield current
        current = current.getparent()


def common_ancestor(first: Node, last: Node) -> Node:
    """The smallest element that holds both."""
    if first is last:
        return first
    above = set(lineage(first))
    return last if last in above else next((node for node in last.iterancestors() if node in above), first)


def with_ancestors(nodes: Iterable[Node]) -> dict[Node, None]:
    """`nodes` and all that is above them, as an ordered set in which an element comes before its descendants."""
    found: dict[Node, None] = {}
    for start in nodes:
        path = []
        node: Node | None = start
        while node is not None and node not in found:
            path.append(node)
            node = node.getparent()
        found.update(dict.fromkeys(reversed(path)))
    return found


def is_larger(node: Node, size: int) -> bool:
    """Whether more than `size` elements make up `node`, without counting all of a large one."""
    return next(islice(node.iter(), size, None), None) is not None


def holds(node: Node, *tags: str) -> bool:
    """Whether `node` is or contains an element with one of these tags."""
    return next(node.iter(*tags), None) is not None


def is_inside(node: Node, *tags: str) -> bool:
    """Whether an ancestor has one of these tags."""
    return next(node.iterancestors(*tags), None) is not None
