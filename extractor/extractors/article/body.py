"""An article's text. trafilatura finds it, in a copy of the page without what is known not to belong."""

from __future__ import annotations

import warnings
from copy import deepcopy

from lxml import etree

from extractor.dom.document import Document, Node
from extractor.dom.prose import content_lines, frame_of
from extractor.extractors.result import Evidence
from extractor.records.entries import find_teasers
from extractor.structured import Entity, plain_text
from extractor.values.dates import parse_date

_SHORT_TEXT = 2000
_HEAD_LINES = 4


def read_body(document: Document, entity: Entity | None, heads: list[str]) -> tuple[str, Evidence] | None:
    """Paragraphs on lines of their own. `heads` are the lines that belong above the text, such as the headline."""
    known = set(map(_letters, heads))
    paragraphs = [line for line in _extract(document).splitlines() if _letters(line) not in known]
    opening = [line for line in paragraphs[:_HEAD_LINES] if not _is_date(line, document)]
    text = "\n".join(opening + paragraphs[_HEAD_LINES:])
    marked = entity.find("articleBody") if entity else None
    if entity and isinstance(marked, str) and len(plain_text(marked)) > 2 * len(text):
        return "\n".join(filter(None, map(plain_text, marked.splitlines()))), Evidence(entity.source)
    return (text, Evidence("page")) if text else None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _is_date(line: str, document: Document) -> bool:
    return len(line) < 60 and not line.endswith((".", "。")) and parse_date(line, document.language) is not None


def _extract(document: Document) -> str:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "SOCKS support")  # for its downloader, which is not used
        import trafilatura  # takes most of a second

    html = etree.tostring(_pruned_copy(document), method="html", encoding="unicode")
    text = trafilatura.extract(html, include_comments=False, favor_precision=True) or ""
    # The strict mode can miss a text in unusual markup altogether.
    return (
        text if 2 * len(text) > _prose_length(document) else trafilatura.extract(html, include_comments=False) or text
    )


def _prose_length(document: Document) -> int:
    return sum(len(line.text) for line in content_lines(document) if line.is_prose)


def _pruned_copy(document: Document) -> Node:
    unwanted = _unwanted(document)
    copy = deepcopy(document.root)
    for original, twin in list(zip(document.root.iter(), copy.iter(), strict=True)):
        if original in unwanted or original.get("data-extractor-hidden") is not None:
            twin.clear(keep_tail=True)
    return copy


def _unwanted(document: Document) -> set[Node]:
    """trafilatura takes the whole page when an article is short, so the frame and the teasers must go first."""
    prose = _prose_length(document)
    if not prose:
        return set()
    teasers = {node for teaser in find_teasers(document) for node in teaser.nodes if node.tag != "p"}
    return frame_of(document) | (teasers if prose < _SHORT_TEXT else set())
