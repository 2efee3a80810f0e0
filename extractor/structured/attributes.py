"""Microdata and RDFa Lite: entities written in the attributes of the page's own elements."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from extractor.dom.document import Document, Node
from extractor.dom.tree import with_ancestors
from extractor.structured.entity import Entity, decode_characters, short_name

MAX_SCOPE_DEPTH = 30
MAX_TEXT_ELEMENTS = 2000
MAX_REFERENCES = 20

_LINKS = {"a": "href", "link": "href", "area": "href", "object": "data"} | dict.fromkeys(
    ("img", "source", "video", "audio", "embed", "iframe"), "src"
)
_VALUES = {"time": "datetime", "data": "value", "meter": "value", "input": "value", "meta": "value"}
# The standard takes a link's URL, but sites that put these properties on a link mean its text.
_TEXT_PROPERTIES = frozenset({"name", "brand", "manufacturer", "author", "headline", "title", "sku", "reviewCount"})
_INLINE = frozenset({"a", "b", "i", "u", "em", "strong", "span", "sup", "sub", "font", "small", "bdi", "abbr", "mark"})
_CODE = frozenset({"script", "style"})


@dataclass(frozen=True, slots=True)
class _Syntax:
    source: str
    scopes: set[str]
    type: str
    property: str
    spellings: tuple[str, ...]
    """A page whose source has none of these need not be searched."""


_SYNTAXES = (
    _Syntax("microdata", {"itemscope", "itemtype"}, "itemtype", "itemprop", ("itemtype", "itemType", "ITEMTYPE")),
    _Syntax("rdfa", {"typeof"}, "typeof", "property", ("typeof=", "typeOf=", "TYPEOF=")),
)


def read_attributes(document: Document) -> list[Entity]:
    """The top-level entities in microdata, then those in RDFa."""
    used = (syntax for syntax in _SYNTAXES if any(spelling in document.html for spelling in syntax.spellings))
    return [entity for syntax in used for entity in _tops(document, syntax)]


def _tops(document: Document, syntax: _Syntax) -> Iterator[Entity]:
    names = {*syntax.scopes, syntax.property}
    nodes = [node for node in document.root.iter() if not names.isdisjoint(node.keys())]
    scopes = {node: Entity(syntax.source, node) for node in nodes if not syntax.scopes.isdisjoint(node.keys())}
    owners, depths = _owners(nodes, scopes, syntax), Counter[Node]()
    for node in nodes:
        properties, owner = node.get(syntax.property, "").split(), owners[node]
        if node in scopes:
            scopes[node]["@type"] = [short_name(name) for name in node.get(syntax.type, "").split()]
        if properties and owner is not None and depths[owner] < MAX_SCOPE_DEPTH:
            depths[node] = depths[owner] + 1
            for name in map(short_name, properties[:MAX_REFERENCES]):
                _assign(scopes[owner], name, scopes.get(node) or _value(node, name, document), node)
        elif node in scopes:
            yield scopes[node]


def _owners(nodes: list[Node], scopes: dict[Node, Entity], syntax: _Syntax) -> dict[Node | None, Node | None]:
    """For each element, the nearest scope above it, or the one that claims it through `itemref`."""
    # Only a top-level scope may claim, which rules out cycles.
    tops = (node for node in scopes if not node.get(syntax.property))
    claims = {name: node for node in tops for name in node.get("itemref", "").split()[:MAX_REFERENCES]}
    owners: dict[Node | None, Node | None] = {None: None}
    for node in with_ancestors(nodes):
        parent = node.getparent()
        owners[node] = claims.get(node.get("id", ""), parent if parent in scopes else owners[parent])
    return owners


def _assign(entity: Entity, name: str, value: Entity | str, node: Node) -> None:
    if not value or name.startswith("@"):
        return
    entity.places.setdefault(name, node)
    if isinstance(held := entity.get(name), list):
        held.append(value)
    else:
        entity[name] = value if held is None else [held, value]


def _value(node: Node, name: str, document: Document) -> str:
    tag = str(node.tag)
    if written := (node.get("content") or node.get(_VALUES.get(tag, "content")) or "").strip():
        return decode_characters(written)
    if tag in _LINKS and name in _TEXT_PROPERTIES:
        return _text(node) or node.get("alt") or ""
    link = node.get(_LINKS.get(tag, "href")) or node.get("resource")
    if link and name in ("availability", "itemCondition"):
        return link
    return document.resolve(link) or _text(node)


def _text(node: Node) -> str:
    """All of an element's text. Markup counts even where it is hidden."""
    if not len(node):
        return " ".join((node.text or "").split())
    parts = []
    for count, (event, element) in enumerate(etree.iterwalk(node, events=("start", "end"))):
        if count > 2 * MAX_TEXT_ELEMENTS:
            break
        parts.append("" if element.tag in _INLINE else " ")
        if event == "start" and element.tag not in _CODE:
            parts.append(element.text or "")
        elif event == "end" and element is not node:
            parts.append(element.tail or "")
    return " ".join("".join(parts).split())
