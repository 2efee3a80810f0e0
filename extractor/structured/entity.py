"""A marked-up thing, and its values as plain text."""

from __future__ import annotations

import re
from functools import lru_cache
from html import unescape
from typing import Any

from extractor.dom.document import Node

_CHARACTER = re.compile(r"&#?\w{1,32};")
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|sup|sub|font|small|mark)(?:\s[^<>]*+)?>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][a-z0-9:]*+(?:\s[^<>]*+)?/?>|<!--[^<>]*+>", re.IGNORECASE)
_LINE_END = re.compile(r"<(?:br|/p|/li|/div|/h[1-6]|/tr)\s*/?>|\n", re.IGNORECASE)
_CODE_BLOCK = re.compile(r"<(style|script)\b[^<]*+</\1>", re.IGNORECASE)


class Entity(dict[str, Any]):
    """A dict of schema.org properties that also knows where it was written. "@type" is a list of short names."""

    __slots__ = ("node", "places", "source")

    def __init__(self, source: str = "json-ld", node: Node | None = None) -> None:
        super().__init__()
        self["@type"] = []
        self.source = source
        """One of "json-ld", "microdata" and "rdfa"."""
        self.node = node
        """The element that holds it; None for JSON-LD."""
        self.places: dict[str, Node] = {}
        """The first element of each property."""

    def is_a(self, *types: str) -> bool:
        """Whether it has one of `types`. Case is ignored, as sites ignore it."""
        return not _lowered(types).isdisjoint(map(str.lower, self["@type"]))

    def find(self, name: str) -> Any:
        """The property `name`, in whatever case the site wrote it."""
        if name in self:
            return self[name]
        name = name.lower()
        return next((value for key, value in self.items() if key.lower() == name), None)

    def children(self, name: str) -> list[Entity]:
        """The entities that the property `name` holds."""
        return [value for value in as_list(self.find(name)) if isinstance(value, Entity)]

    def text(self, *names: str) -> str | None:
        """The first of these properties that holds any text."""
        return next(filter(None, (text_value(self.find(name)) for name in names)), None)


@lru_cache(maxsize=1024)
def _lowered(types: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(str.lower, types))


def short_name(term: str) -> str:
    """`https://schema.org/Product` and `schema:Product` as `Product`."""
    return term.strip().rstrip("/").rpartition("/")[2].rpartition("#")[2].rpartition(":")[2]


def as_list(value: Any) -> list[Any]:
    """A property's values, whether it has none, one or many."""
    return value if isinstance(value, list) else [] if value is None else [value]


def decode_characters(text: str) -> str:
    """HTML character references decoded, also when escaped twice. `&copy=1` in a URL has no `;` and stays."""
    if "&" in text:
        for _ in range(2):
            text = _CHARACTER.sub(lambda found: unescape(found[0]), text)
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def plain_text(text: str) -> str:
    """Text that may hold HTML, without the tags and with white space folded."""
    if "<" in text:
        text = _TAG.sub(" ", _INLINE_TAG.sub("", _CODE_BLOCK.sub(" ", text)))
    return " ".join(decode_characters(text).replace("\\n", " ").replace("\\r", " ").split())


def text_lines(text: str) -> list[str]:
    """Text that may hold HTML, perhaps escaped, as its plain paragraphs."""
    text = unescape(text) if "&lt;" in text and "<" not in text else text
    return list(filter(None, map(plain_text, _LINE_END.split(text))))


def name_of(thing: dict[str, Any]) -> Any:
    """A person may have a name only in parts, and an organization only a legal one."""
    parts = (text_value(thing.get(key)) for key in ("givenName", "additionalName", "familyName"))
    return thing.get("name") or " ".join(filter(None, parts)) or thing.get("legalName")


def text_value(value: Any) -> str | None:
    """The first text in a property: a string, a number, or the name of a nested thing."""
    for item in as_list(value):
        for candidate in as_list(name_of(item)) if isinstance(item, dict) else [item]:
            if type(candidate) in (str, int, float) and (text := plain_text(str(candidate))):
                return text
    return None
