"""Articles, and the index pages that lead to them."""

from __future__ import annotations

from extractor.dom.document import Document
from extractor.dom.prose import text_of_title
from extractor.dom.text import text_of
from extractor.extractors.article.body import read_body
from extractor.extractors.article.byline import find_authors, find_date
from extractor.extractors.article.signs import Signs, read_signs
from extractor.extractors.result import Evidence, Reading, Record
from extractor.locales.entries import ARTICLE_TYPES
from extractor.records.entries import entry_urls, page_url
from extractor.structured import meta_tags

_TITLE_SEPARATORS = (" | ", " – ", " — ", " - ", " :: ", " · ", "｜")


def read_articles(document: Document) -> Reading:
    """An article's page gives that article alone, and an index the addresses of its entries."""
    entries = entry_urls(document, ARTICLE_TYPES)
    signs = read_signs(document)
    if signs.is_index(len(entries)):
        return Reading("index", entries=entries)
    if not signs.is_article() or (headline := _headline(document, signs)) is None:
        return Reading("other", note="the page is neither an article nor a list of articles")
    record = Record({}, nodes=document.root.findall("body"))
    language = (signs.entity and signs.entity.text("inLanguage")) or ""
    language = document.language or (language.lower().replace("_", "-") if language[2:3] in ("", "-", "_") else "")
    authors = find_authors(document, signs.entity, signs.byline)
    heads = [headline[0], *([*authors[0], authors[1].raw or ""] if authors else [])]
    found: dict[str, tuple[object, Evidence] | None] = {
        "headline": headline,
        "authors": authors,
        "date_published": find_date(document, signs.entity, signs.byline),
        "body": read_body(document, signs.entity, heads),
        "language": (language, Evidence("page", language)) if language else None,
        "url": (page_url(document), Evidence("address")),
    }
    for name, value in found.items():
        if value is not None:
            record.values[name], record.evidence[name] = value
    return Reading("detail", [record], "structured" if signs.entity else "builtin", sure="body" in record.values)


def _headline(document: Document, signs: Signs) -> tuple[str, Evidence] | None:
    """The heading that readers see, unless the markup shows that it is only the site's or the section's name."""
    marked = signs.entity.text("headline", "name") if signs.entity else None
    stated = marked or meta_tags(document).get("og:title") or text_of_title(document)
    if signs.heading is not None:
        shown = text_of(signs.heading)
        if not marked or 2 * len(shown) > len(marked) or marked.casefold().startswith(shown.casefold()):
            return shown, Evidence("page", shown, signs.heading)
    if marked and signs.entity:
        return marked, Evidence(signs.entity.source, marked)
    separator = next((mark for mark in _TITLE_SEPARATORS if mark in stated), None)
    title = max(stated.rsplit(separator, 1), key=len) if separator else stated
    return (title, Evidence("meta", stated)) if title else None
