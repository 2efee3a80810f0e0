"""An article's text. trafilatura finds it, in a copy of the page without what is known not to belong."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from copy import deepcopy
from itertools import dropwhile

from lxml import etree

from extractor.dom.document import Document, Node
from extractor.dom.lines import Line
from extractor.dom.prose import boilerplate_of, content_lines
from extractor.dom.tree import holds, is_inside, lineage
from extractor.dom.urls import same_site
from extractor.extractors.fields import Candidate, Subject
from extractor.extractors.result import Evidence
from extractor.locales.entries import ADVERTS
from extractor.pagination.labels import Label, label_of
from extractor.records.entries import find_teasers, own_heading, own_lines
from extractor.records.links import link_away
from extractor.schemas import FieldSpec
from extractor.structured.entity import text_lines
from extractor.values.dates import parse_date

_SHORT_TEXT = 2000
_OWN_TEXT = 200
_HEAD_LINES = 4


def body(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    """Paragraphs on lines of their own, without the headline and the byline."""
    document, record = subject.document, subject.record
    heads = [record.values.get("headline"), *record.values.get("authors", ())]
    heads += [record.evidence["authors"].raw] if "authors" in record.evidence else []
    known = {_letters(head) for head in heads if head} | _pointers(document)
    paragraphs = _with_lost_sections(_extract(document).splitlines(), document)
    paragraphs = [*_opening(paragraphs, document), *paragraphs]
    paragraphs = [line for line in paragraphs if _letters(line) not in known and line.strip().lower() not in ADVERTS]
    text = "\n".join(
        [line for line in paragraphs[:_HEAD_LINES] if not _is_date(line, document)] + paragraphs[_HEAD_LINES:]
    )
    for entity in subject.entities:
        if isinstance(marked := entity.find("articleBody"), str) and sum(map(len, text_lines(marked))) > 2 * len(text):
            yield "\n".join(text_lines(marked)), Evidence(entity.source)
    yield text, Evidence("page")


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


def _with_lost_sections(paragraphs: list[str], document: Document) -> list[str]:
    """Where adverts cut a text into sections of one class, trafilatura may stop after the first."""
    places = {_letters(text): place for place, text in enumerate(paragraphs)}
    lines = [line for line in own_lines(document) if line.is_prose and line.block.tag == "p"]
    found = [(line, places.get(_letters(line.text))) for line in lines]
    read = {line.block.getparent() for line, place in found if place is not None}
    kinds = set(map(_section_kind, read)) - {None}
    groups, last = [[text] for text in paragraphs], None
    for line, place in found:
        if place is not None:
            last = place
        elif last is not None and (section := line.block.getparent()) not in read and _section_kind(section) in kinds:
            groups[last].append(line.text)
    return [text for group in groups for text in group]


def _opening(paragraphs: list[str], document: Document) -> list[str]:
    """The paragraphs between the heading and the text that trafilatura found: the standfirst, or a first section."""
    heading, found = own_heading(document), set(map(_letters, paragraphs))
    below = list(dropwhile(lambda line: line.block is not heading, own_lines(document)))
    prose = [line for line in below if line.is_prose and line.block.tag == "p" and not is_inside(line.block, "figure")]
    start = next((place for place, line in enumerate(prose) if _letters(line.text) in found), 0)
    whole = _letters("".join(paragraphs))
    sentences = (line.text for line in prose[:start] if line.text.rstrip("\"”“»'’").endswith(tuple(".!?。")))
    return [text for text in dict.fromkeys(sentences) if _letters(text)[:40] not in whole]


def _pointers(document: Document) -> set[str]:
    """The lines that only lead to another story of the site: "Read also: ..."."""
    found = set()
    for line in content_lines(document):
        links = (link for node in line.nodes for link in lineage(node, 3) if link.tag == "a") if line.linked else ()
        if any(same_site(link_away(link, document) or "", document.url) for link in links) and not line.is_heading:
            found.add(_letters(line.text))
    return found


def _section_kind(node: Node | None) -> object:
    return None if node is None or not node.get("class") else (node.getparent(), node.tag, node.get("class"))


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
    """trafilatura takes the whole page when an article is short, so the boilerplate and the teasers must go first."""
    prose = _prose_length(document)
    if not prose:
        return set()
    teasers = {node for teaser in find_teasers(document) for node in teaser.nodes if node.tag != "p"}
    cards = teasers if prose < _SHORT_TEXT else {node for node in teasers if holds(node, "img")}
    pagers = (line.block for line in content_lines(document) if _is_pager(line) and not holds(line.block, "p", "div"))
    return {*boilerplate_of(document), *cards, *pagers, *_other_articles(document), *document.root.iter("figcaption")}


def _is_pager(line: Line) -> bool:
    return len(line.text) < 40 and any(
        node.tag == "a" and label_of(node.text or "") is Label.NUMBER for node in line.nodes
    )


def _other_articles(document: Document) -> list[Node]:
    """A page may go on with the next stories in full, each in an <article> beside the one with the heading."""
    heading = own_heading(document)
    own = None if heading is None else next(heading.iterancestors("article"), None)
    related = set() if own is None else {*own.iter(), *own.iterancestors()}
    inside = sum(len(line.text) for line in content_lines(document) if line.is_prose and line.block in related)
    return [node for node in document.root.iter("article") if node not in related] if inside > _OWN_TEXT else []
