"""OpenGraph and other meta tags."""

from __future__ import annotations

from extractor.dom.document import Document, per_page
from extractor.structured.entity import decode_characters


@per_page
def meta_tags(document: Document) -> dict[str, str]:
    """The first content of each meta tag, by its `property` or `name` in lower case."""
    tags: dict[str, str] = {}
    for node in document.root.iter("meta"):
        content = " ".join((node.get("content") or "").split())
        for name in (node.get("property"), node.get("name")):
            if name and content:
                tags.setdefault(name.strip().lower(), decode_characters(content))
    return tags
