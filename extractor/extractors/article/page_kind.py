"""Telling an article from an index, and both from any other page."""

from __future__ import annotations

from dataclasses import dataclass

from extractor.dom.document import Document
from extractor.dom.lines import weight
from extractor.dom.prose import boilerplate_of, content_lines
from extractor.dom.text import text_of
from extractor.extractors.article.byline import byline_lines
from extractor.extractors.fields import Subject, declared_fields, fill
from extractor.extractors.registry import ARTICLE
from extractor.extractors.result import Record
from extractor.pagination import find_paging
from extractor.pagination.steps import place_of
from extractor.records.entries import is_this_page, own_heading, own_lines, own_url, teaser_nodes
from extractor.schemas import Article
from extractor.structured import Entity, entities, meta_tags, of_type

_A_PARAGRAPH = 150
_AN_INTRODUCTION = 600
_A_LONG_TEXT = 1500
_MANY = 8


@dataclass(frozen=True, slots=True)
class PageFacts:
    subject: Subject
    prose: int
    """The length of the running text outside teasers."""
    teased: int
    """The length of the text in teasers."""
    is_signed: bool
    """It has an author or a date of its own."""
    is_typed: bool
    """OpenGraph calls it an article, or its heading is in an <article>. Sites say so of other pages too."""
    is_enclosed: bool
    """An <article> holds the heading and a text, and the teasers stand outside it."""

    def is_index(self, entries: int) -> bool:
        if self.is_enclosed or entries < (1 if self.prose < _A_PARAGRAPH and not self.is_signed else 2):
            return False
        if (marked := self.subject.entities) and self.is_signed:
            # Some plug-ins mark up every page, lists included, as a plain Article with a date.
            return self.prose < _A_PARAGRAPH and entries >= _MANY and marked[0]["@type"] == ["Article"]
        if self.is_signed and self.is_typed and self.prose >= _A_LONG_TEXT:
            return False
        if self.is_signed and own_heading(self.subject.document) is not None and self.prose >= _A_PARAGRAPH:
            return self.prose < _A_LONG_TEXT and self.teased > 6 * self.prose and not self.is_typed
        is_mostly_teasers = self.prose < max(_AN_INTRODUCTION * (not self.is_typed), self.teased)
        has_many = entries >= _MANY and not self.is_typed and self.prose < 3 * self.teased
        is_list = is_mostly_teasers or has_many or self._is_home() or self._is_paged()
        return is_list and not self._sells_something()

    def is_article(self) -> bool:
        if self.subject.entities:
            return True
        if self.is_signed or self.is_enclosed:
            is_long_enough = self.prose >= _A_PARAGRAPH or (
                self.is_typed and len(self.subject.memo(byline_lines)) + self.prose > 2
            )
        else:
            is_long_enough = self.prose >= (_AN_INTRODUCTION if self.is_typed else _A_LONG_TEXT) and not self._is_home()
        return is_long_enough and not self._sells_something()

    def _is_paged(self) -> bool:
        paging = find_paging(self.subject.document)
        return (paging.confident and paging.next_url is not None) or not paging.is_first

    def _is_home(self) -> bool:
        here = place_of(self.subject.document.url)
        return not here.path and not here.query and here.page is None

    def _sells_something(self) -> bool:
        if any(map(_is_offered, entities(self.subject.document))):
            return True
        if self.is_signed and self.is_typed:
            return False
        from extractor.extractors.products import read_products

        reading = read_products(self.subject.document)
        return reading.confident and any("price" in record.values for record in reading.records)


def examine(document: Document) -> PageFacts:
    """The page seen as an article, with its authors and its date filled in."""
    record = Record({}, nodes=document.root.findall("body"), entities=_own_entities(document))
    subject = Subject(document, record, Article, is_detail=True)
    fill(subject, [spec for spec in declared_fields(Article) if spec.name in ("authors", "date_published")])
    own, heading = own_lines(document), own_heading(document)
    article = None if heading is None else next(heading.iterancestors("article"), None)
    inside = set() if article is None else set(article.iter())
    enclosed = sum(weight(line.text) for line in own if line.is_prose and line.block in inside)
    return PageFacts(
        subject,
        prose=sum(weight(line.text) for line in own if line.is_prose),
        teased=sum(weight(line.text) for line in content_lines(document)) - sum(weight(line.text) for line in own),
        is_signed=any(name == "date_published" or one.source != "meta" for name, one in record.evidence.items()),
        is_typed=article is not None or meta_tags(document).get("og:type", "").lower() == "article",
        is_enclosed=enclosed >= 2 * _A_PARAGRAPH and inside.isdisjoint(teaser_nodes(document)),
    )


def _is_offered(entity: Entity) -> bool:
    return entity.is_a("JobPosting") or (entity.is_a("Product", "ProductGroup") and entity.find("offers") is not None)


def _own_entities(document: Document) -> list[Entity]:
    """Index pages and related teasers mark up articles too: those have another URL or another headline."""
    boilerplate, teasers, heading = boilerplate_of(document), teaser_nodes(document), own_heading(document)
    found = [
        one for one in of_type(document, *ARTICLE.schema_org) if one.node not in teasers and one.node not in boilerplate
    ]
    shown = text_of(heading).casefold() if heading is not None else None
    here = [one for one in found if (url := own_url(one, document)) and is_this_page(url, document)]
    if own := [one for one in found if (one.text("headline", "name") or "").casefold() == shown or one in here]:
        return own
    headlines = {entity.text("headline", "name") for entity in found} - {None}
    is_top_level = bool(found) and any(found[0] is one for one in entities(document))
    return found[:1] if len(headlines) == 1 and is_top_level and not _is_linked_to(found[0], document) else []


def _is_linked_to(entity: Entity, document: Document) -> bool:
    url = own_url(entity, document)
    return url is not None and any(document.resolve(link.get("href")) == url for link in document.root.iter("a"))
