"""The items that an index's teasers describe, and the two fields that articles and jobs find alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS, Piece, has_mark, mark_pattern, text_of
from extractor.dom.tree import lineage
from extractor.dom.urls import without_tracking
from extractor.extractors.fields import Candidate, Subject, declared_fields, fill
from extractor.extractors.result import Evidence, Record
from extractor.locales.entries import READ_ON
from extractor.locales.matching import says
from extractor.records.entries import could_be_title, find_teasers, own_url, page_url
from extractor.schemas import FieldSpec, describe

MAX_TITLE = 200

_FORMATTING = frozenset({"b", "i", "em", "mark", "sup", "sub", "wbr"})
_TITLE_MARK = mark_pattern(r"(?!sub|pre|over)\w*title", "headline")


def teaser_records(document: Document, urls: Sequence[str], schema: type[BaseModel]) -> list[Record]:
    """A record for each of these entries whose teaser or markup has the required fields, if most have them."""
    nodes = {teaser.url: teaser.nodes for teaser in find_teasers(document)}
    records = [Record({"url": url}, {"url": Evidence("page", url)}, nodes.get(url, [])) for url in urls]
    for record in records:
        fill(Subject(document, record, schema, is_detail=False), declared_fields(schema))
    required = {spec.name for spec in describe(schema) if spec.required}
    whole = [record for record in records if required <= record.values.keys()]
    return whole if 2 * len(whole) > len(records) else []


def card_title(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    """The text of a card that is most like its title."""
    pieces = [] if subject.is_detail else [piece for line in subject.lines for piece in line.pieces]
    for _, text, node in sorted((_as_title(piece, subject) for piece in pieces), key=lambda one: one[0]):
        if could_be_title(text) and len(text) <= MAX_TITLE and not subject.is_label(text.partition(":")[0]):
            yield text, Evidence("page", text, node)


def _as_title(piece: Piece, subject: Subject) -> tuple[int, str, Node]:
    """A rank, lowest first, with the whole text that the piece is part of."""
    document, around = subject.document, lineage(piece.node, 4)
    link = next((node for node in around if node.tag == "a"), None)
    target = None if link is None else document.resolve(link.get("href"))
    own_link = link if target and without_tracking(target) == subject.record.values.get("url") else None
    heading = next((node for node in around if node.tag in HEADING_TAGS or node.tag == "summary"), None)
    holder = next((node for node in around[:2] if has_mark(node, _TITLE_MARK)), None) if heading is None else heading
    if holder is not None:
        # A heading may hold a badge beside its link or its title. One with no link may be that of a section.
        holder = own_link if own_link is not None and holder in lineage(own_link, 4) else holder
        holder = next((node for node in holder.iterdescendants() if has_mark(node, _TITLE_MARK)), holder)
        return (0 if own_link is not None else 2) + (heading is None), text_of(holder, document), holder
    if own_link is None:
        return 5 + (link is not None), piece.text, piece.node
    is_whole = all(node.tag in _FORMATTING for node in own_link.iterdescendants())
    text = text_of(own_link) if is_whole else piece.text
    count = document.memo(_link_texts)[text]
    if count > 2 and 2 * count > len(find_teasers(document)):
        return 7, text, piece.node  # every card's link says so
    is_telling = is_whole and count == 1 and text[-1:] not in ".…" and not says(text, READ_ON)
    return 1 if is_telling else 4, text, piece.node


def _link_texts(document: Document) -> Counter[str]:
    return Counter(map(text_of, document.root.iter("a")))


def item_url(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    if subject.is_detail:
        yield page_url(subject.document), Evidence("address")
    for entity in subject.entities:
        yield own_url(entity, subject.document), Evidence(entity.source)
