"""The signs that tell an article from an index, and both from any other page."""

from __future__ import annotations

from dataclasses import dataclass

from extractor.reading.articles.byline import byline_lines, find_authors, find_date
from extractor.reading.document import Document, Node
from extractor.reading.entries import is_this_page, own_url, teaser_nodes
from extractor.reading.prose import Line, content_lines, frame_of, main_heading, weight
from extractor.reading.structured import Entity, entities, meta_tags, of_type
from extractor.reading.text import text_of
from extractor.reading.words.entries import ARTICLE_TYPES

_A_PARAGRAPH = 150
_AN_INTRODUCTION = 600
_A_LONG_TEXT = 1500


@dataclass(frozen=True, slots=True)
class Signs:
    entity: Entity | None
    """The markup of this page's own article."""
    heading: Node | None
    byline: list[Line]
    """The short lines around the heading."""
    prose: int
    """The length of the running text outside teasers."""
    teased: int
    """The length of the text in teasers."""
    is_signed: bool
    """It has an author or a date of its own."""
    is_typed: bool
    """OpenGraph calls it an article, or its heading is in an <article>. Sites say so of other pages too."""
    is_something_else: bool

    def is_index(self, entries: int) -> bool:
        if entries < (1 if self.prose < _A_PARAGRAPH and not self.is_signed else 3):
            return False
        if self.entity is not None and self.is_signed:
            return self.prose < _A_PARAGRAPH and entries >= 8 and self.entity.is_a("Article") and self.heading is None
        if self.is_signed and self.heading is not None and self.prose >= _A_PARAGRAPH:
            return self.prose < _A_LONG_TEXT and self.teased > 4 * self.prose and not self.is_typed
        return not self.is_something_else and self.prose < max(_AN_INTRODUCTION * (not self.is_typed), self.teased)

    def is_article(self) -> bool:
        if self.entity is not None:
            return True
        if self.is_something_else:
            return False
        if self.is_signed:
            return self.prose >= _A_PARAGRAPH or (self.is_typed and self.prose > 0)
        return self.prose >= (_AN_INTRODUCTION // 2 if self.is_typed else _A_LONG_TEXT)


def read_signs(document: Document) -> Signs:
    heading = main_heading(document)
    teasers = teaser_nodes(document)
    lines = content_lines(document)
    own = [line for line in lines if line.pieces[0].node not in teasers]
    entity = _own_entity(document, heading, teasers)
    byline = byline_lines(own, heading)
    kind = meta_tags(document).get("og:type", "").lower()
    return Signs(
        entity=entity,
        heading=heading,
        byline=byline,
        prose=sum(weight(line.text) for line in own if line.is_prose),
        teased=sum(weight(line.text) for line in lines) - sum(weight(line.text) for line in own),
        is_signed=bool(find_date(document, entity, byline) or find_authors(document, entity, byline, by_meta=False)),
        is_typed=kind == "article"
        or (heading is not None and next(heading.iterancestors("article"), None) is not None),
        is_something_else="product" in kind or any(_is_offered(one) for one in entities(document)),
    )


def _is_offered(entity: Entity) -> bool:
    return entity.is_a("JobPosting") or (entity.is_a("Product", "ProductGroup") and entity.find("offers") is not None)


def _own_entity(document: Document, heading: Node | None, teasers: set[Node]) -> Entity | None:
    """Index pages and related teasers mark up articles too: those have another address or another headline."""
    frame = frame_of(document)
    found = [one for one in of_type(document, *ARTICLE_TYPES) if one.node not in teasers and one.node not in frame]
    shown = text_of(heading).casefold() if heading is not None else None
    for entity in found:
        url = own_url(entity, document)
        if (url and is_this_page(url, document)) or (entity.text("headline", "name") or "").casefold() == shown:
            return entity
    headlines = {entity.text("headline", "name") for entity in found} - {None}
    is_top_level = bool(found) and any(found[0] is one for one in entities(document))
    return found[0] if len(headlines) == 1 and is_top_level and not _is_linked_to(found[0], document) else None


def _is_linked_to(entity: Entity, document: Document) -> bool:
    url = own_url(entity, document)
    return url is not None and any(document.resolve(link.get("href")) == url for link in document.root.iter("a"))
