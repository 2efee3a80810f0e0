"""An article's text. trafilatura finds it, in a copy of the page without what is known not to belong."""

from __future__ import annotations

from copy import deepcopy

from lxml import etree

from extractor.reading.document import Document, Node
from extractor.reading.entries import find_teasers
from extractor.reading.prose import Line, content_lines, frame_of
from extractor.reading.result import Evidence
from extractor.reading.structured import Entity, plain_text
from extractor.reading.text import text_of

_SHORT_TEXT = 600


def read_body(
    document: Document, entity: Entity | None, headline: str, byline: list[Line]
) -> tuple[str, Evidence] | None:
    """Paragraphs on lines of their own, without the headline and the byline."""
    paragraphs = _extract(document).splitlines()
    heads = {headline, *(line.text for line in byline if not line.is_prose and any(map(str.isdigit, line.text)))}
    text = "\n".join(line for place, line in enumerate(paragraphs) if place > 3 or line.strip() not in heads)
    marked = entity.find("articleBody") if entity else None
    if entity and isinstance(marked, str) and len(plain_text(marked)) > 2 * len(text):
        return "\n".join(filter(None, map(plain_text, marked.splitlines()))), Evidence(entity.source)
    return (text, Evidence("page")) if text else None


def _extract(document: Document) -> str:
    import trafilatura  # takes most of a second

    html = etree.tostring(_pruned_copy(document), method="html", encoding="unicode")
    return trafilatura.extract(html, include_comments=False) or ""


def _pruned_copy(document: Document) -> Node:
    unwanted = _unwanted(document)
    copy = deepcopy(document.root)
    for original, twin in list(zip(document.root.iter(), copy.iter(), strict=True)):
        if original in unwanted or original.get("data-extractor-hidden") is not None:
            twin.clear(keep_tail=True)
    return copy


def _unwanted(document: Document) -> set[Node]:
    """trafilatura takes the whole page when an article is short, so the frame and the teasers must go first."""
    prose = sum(len(line.text) for line in content_lines(document) if line.is_prose)
    if not prose:
        return set()
    teasers = [node for teaser in find_teasers(document) for node in teaser.nodes]
    is_minor = sum(len(text_of(node)) for node in teasers) < prose or prose < _SHORT_TEXT
    return frame_of(document) | set(teasers if is_minor else ())
