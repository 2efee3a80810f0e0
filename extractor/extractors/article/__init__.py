"""Articles, and the index pages that lead to them."""

from __future__ import annotations

from collections.abc import Iterator

from extractor.dom.document import Document
from extractor.dom.prose import text_of_title
from extractor.dom.text import text_of
from extractor.extractors.article.page_kind import examine
from extractor.extractors.article.parts import next_part
from extractor.extractors.fields import Candidate, Subject, declared_fields, fill
from extractor.extractors.registry import ARTICLE
from extractor.extractors.result import Evidence, Reading
from extractor.records.entries import entry_urls, own_heading
from extractor.schemas import Article, FieldSpec
from extractor.structured import meta_tags

_TITLE_SEPARATORS = (" | ", " – ", " — ", " - ", " :: ", " · ", "｜")


def read_articles(document: Document) -> Reading:
    """An article's page gives that article alone, and an index the URLs of its entries."""
    entries, page = entry_urls(document, ARTICLE.schema_org), examine(document)
    if page.is_index(len(entries)):
        return Reading("index", entries=entries)
    record = page.subject.record
    if page.is_article():
        fill(page.subject, declared_fields(Article))
    if "headline" not in record.values:
        return Reading("other", note="the page is neither an article nor a list of articles")
    reader = "structured" if record.entities else "builtin"
    return Reading("detail", [record], reader, confident="body" in record.values, continues_at=next_part(document))


def headline(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    """The heading that readers see, unless the markup shows that it is only the site's or the section's name."""
    document, entity = subject.document, next(iter(subject.entities), None)
    marked = entity.text("headline", "name") if entity else None
    if subject.is_detail and (heading := own_heading(document)) is not None:
        shown = text_of(heading)
        if not marked or 2 * len(shown) > len(marked) or marked.casefold().startswith(shown.casefold()):
            yield shown, Evidence("page", shown, heading)
    if entity:
        yield marked, Evidence(entity.source, marked)
    if subject.is_detail:
        stated = meta_tags(document).get("og:title") or text_of_title(document)
        separator = next((mark for mark in _TITLE_SEPARATORS if mark in stated), None)
        yield max(stated.rsplit(separator, 1), key=len) if separator else stated, Evidence("meta", stated)


def language(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    yield subject.document.language, Evidence("page", subject.document.language)
    for entity in subject.entities:
        if (tag := entity.text("inLanguage") or "")[2:3] in ("", "-", "_"):
            yield tag.lower().replace("_", "-"), Evidence(entity.source, tag)
