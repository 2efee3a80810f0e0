"""Microdata and RDFa Lite: entities written in the attributes of the page's own elements."""

from __future__ import annotations

from dataclasses import dataclass

from lxml import etree

from extractor.dom.document import Document, Node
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
    scopes: tuple[str, ...]
    type: str
    property: str
    spellings: tuple[str, ...]
    """A page whose source has none of these need not be searched."""


_SYNTAXES = (
    _Syntax("microdata", ("itemscope", "itemtype"), "itemtype", "itemprop", ("itemtype", "itemType", "ITEMTYPE")),
    _Syntax("rdfa", ("typeof",), "typeof", "property", ("typeof=", "typeOf=", "TYPEOF=")),
)


def read_attributes(document: Document) -> list[Entity]:
    """The top-level entities in microdata, then those in RDFa."""
    return [entity for syntax in _SYNTAXES for entity in _Reader(document, syntax).read()]


class _Reader:
    def __init__(self, document: Document, syntax: _Syntax) -> None:
        self.document, self.syntax = document, syntax
        self.scopes: dict[Node, Entity] = {}
        self.scope_nodes: set[Node] = set()
        self.depths: dict[Node, int] = {}
        self.owners: dict[Node, Node | None] = {}

    def read(self) -> list[Entity]:
        names = {*self.syntax.scopes, self.syntax.property}
        if not any(spelling in self.document.html for spelling in self.syntax.spellings):
            return []
        nodes = [node for node in self.document.root.iter() if not names.isdisjoint(node.keys())]
        self.scope_nodes = {node for name in self.syntax.scopes for node in nodes if node.get(name) is not None}
        referrers = self._referrers(nodes)
        tops = []
        for node in nodes:
            owner = self._owner(node, referrers)
            properties = (node.get(self.syntax.property) or "").split()
            if owner is None or self.depths.get(owner, 0) >= MAX_SCOPE_DEPTH:
                owner, properties = None, []
            if self._is_scope(node):
                self.depths[node] = self.depths.get(owner, 0) + 1 if owner is not None and properties else 0
                if not properties:
                    tops.append(self._entity(node))
            if owner is not None:
                self._assign(self._entity(owner), properties, node)
        return tops

    def _is_scope(self, node: Node) -> bool:
        return node in self.scope_nodes

    def _referrers(self, nodes: list[Node]) -> dict[str, Node]:
        """The scope that claims each id through `itemref`."""
        return {name: node for node in nodes for name in (node.get("itemref") or "").split()[:MAX_REFERENCES]}

    def _owner(self, node: Node, referrers: dict[str, Node]) -> Node | None:
        """The nearest scope above `node`, or the one that claims it. Each ancestor is climbed only once."""
        path = []
        owner: Node | None = None
        step: Node | None = node
        while step is not None:
            if step in self.owners:
                owner = self.owners[step]
                break
            path.append(step)
            claimant = referrers.get(step.get("id") or "") if referrers else None
            # Only a top-level scope may claim, which rules out cycles.
            if claimant is not None and claimant is not node and not claimant.get(self.syntax.property):
                owner = claimant
                break
            step = step.getparent()
            if step is not None and self._is_scope(step):
                owner = step
                break
        self.owners.update(dict.fromkeys(path, owner))
        return owner

    def _entity(self, node: Node) -> Entity:
        if node not in self.scopes:
            entity = self.scopes[node] = Entity(self.syntax.source, node)
            entity["@type"] = [short_name(name) for name in (node.get(self.syntax.type) or "").split()]
        return self.scopes[node]

    def _assign(self, entity: Entity, properties: list[str], node: Node) -> None:
        for name in map(short_name, properties[:MAX_REFERENCES]):
            value = self._entity(node) if self._is_scope(node) else self._value(node, name)
            if name.startswith("@") or not value:
                continue
            entity.places.setdefault(name, node)
            if name not in entity:
                entity[name] = value
            elif isinstance(entity[name], list):
                entity[name].append(value)
            else:
                entity[name] = [entity[name], value]

    def _value(self, node: Node, name: str) -> str:
        tag = str(node.tag)
        if written := (node.get("content") or node.get(_VALUES.get(tag, "content")) or "").strip():
            return decode_characters(written)
        if tag in _LINKS and name in _TEXT_PROPERTIES:
            return _text(node) or node.get("alt") or ""
        link = node.get(_LINKS.get(tag, "href")) or node.get("resource")
        if link and name in ("availability", "itemCondition"):
            return link
        return (self.document.resolve(link) if link else None) or _text(node)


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
