"""Who wrote an article, and when."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice

from extractor.dom.document import Document, Node
from extractor.dom.lines import Line
from extractor.dom.text import marks_of, text_of
from extractor.extractors.result import Evidence
from extractor.locales import entries as words
from extractor.structured import Entity, as_list, meta_tags, text_value
from extractor.values.dates import parse_date

_DATE_METAS = (
    *("article:published_time", "og:article:published_time", "datepublished", "article.published", "pubdate"),
    *("publishdate", "publish-date", "publish_date", "parsely-pub-date", "sailthru.date", "dc.date.issued"),
    *("dcterms.issued", "citation_publication_date"),
)
_AUTHOR_METAS = ("author", "article:author", "parsely-author", "sailthru.author", "dc.creator", "citation_author")
_BY = re.compile(
    rf"(?:^|(?<=[\d|·•,–—-] )|(?<=[\d|·•,–—-]))(?:{'|'.join(map(re.escape, words.BY))})(?:(?<=[:：/]) ?| )",
    re.IGNORECASE,
)
_BETWEEN_NAMES = re.compile(rf", ?|、|; | (?:{'|'.join(sorted(words.AND))}) ")
_AFTER_NAMES = re.compile(r"[|·•(/@\d]| [–—-] ")
_AUTHOR_MARK = re.compile(r" (?:author|authors|byline|autor|auteur|writer) ")
_DATE_MARK = re.compile(r" (?:date|published|posted|pubdate|time|timestamp|datum|meta|byline) ")
_LINES_BEFORE, _LINES_AFTER, _SHORT = 3, 10, 160


def byline_lines(lines: list[Line], heading: Node | None) -> list[Line]:
    """The short lines just after the heading, those just before it, and signed ones at the article's end."""
    place = next((place for place, line in enumerate(lines) if line.block is heading), None)
    if place is None:
        return [line for line in lines[:_LINES_AFTER] if len(line.text) <= _SHORT and _is_marked(line)]
    after = lines[place + 1 : place + 1 + _LINES_AFTER]
    before = lines[max(place - _LINES_BEFORE, 0) : place]
    later = [line for line in lines[place + 1 + _LINES_AFTER :] if len(line.text) <= _SHORT and _is_marked(line)]
    near = [line for line in (*after, *reversed(before)) if len(line.text) <= _SHORT]
    return near + (later if len(later) <= 3 else [])


def _is_marked(line: Line) -> bool:
    return any(node.tag == "time" or _names_author(node) for node in _elements(line))


def _elements(line: Line) -> Iterator[Node]:
    """The elements that hold the line's text, inner before outer."""
    inner = [piece.node for piece in line.pieces]
    return iter(dict.fromkeys([*inner, *(outer for node in inner for outer in islice(node.iterancestors(), 1))]))


def _names_author(node: Node) -> bool:
    is_link = "author" in node.get("rel", "") or "/author/" in node.get("href", "")
    return (
        is_link
        or node.tag == "address"
        or (node.tag not in ("body", "article") and bool(_AUTHOR_MARK.search(marks_of(node))))
    )


def find_date(document: Document, entity: Entity | None, byline: list[Line]) -> tuple[date, Evidence] | None:
    """The day of first publication, with its time where that is given."""
    for evidence in _date_texts(document, entity, byline):
        if evidence.raw and (value := parse_date(evidence.raw, document.language)) and value.year > 1970:
            return value, evidence
    return None


def _date_texts(document: Document, entity: Entity | None, byline: list[Line]) -> Iterator[Evidence]:
    if entity:
        yield Evidence(entity.source, entity.text("datePublished", "dateCreated"))
    yield from (Evidence("meta", meta_tags(document).get(name)) for name in _DATE_METAS)
    for line in byline:
        lowered = line.text.lower()
        update = min((lowered.find(word) for word in words.UPDATED if word in lowered), default=None)
        text = line.text[:update]
        for node in _elements(line):
            if node.tag == "time" and text_of(node) in text and "modified" not in marks_of(node):
                yield Evidence("page", node.get("datetime"), node)
        # A date in a sentence is what the article is about.
        is_sentence = line.is_prose and text.endswith((".", "。"))
        if not is_sentence or any(_DATE_MARK.search(marks_of(node)) for node in _elements(line)):
            yield Evidence("page", text, line.block)


def find_authors(
    document: Document, entity: Entity | None, byline: list[Line], *, by_meta: bool = True
) -> tuple[list[str], Evidence] | None:
    """The authors' names. A meta tag comes last, because sites put their own name there on every page."""
    if entity:
        marked = [
            text for value in as_list(entity.find("author") or entity.find("creator")) if (text := text_value(value))
        ]
        if names := _unique([name for text in marked for name in _marked_names(text)]):
            return names, Evidence(entity.source, ", ".join(marked))
    for line in byline:
        if names := _names_in_line(line):
            return names, Evidence("page", line.text, line.block)
    metas = meta_tags(document)
    for text in filter(None, map(metas.get, _AUTHOR_METAS if by_meta else ())):
        if text != metas.get("og:site_name") and (names := _marked_names(text)):
            return names, Evidence("meta", text)
    return None


def _marked_names(text: str) -> list[str]:
    if text.startswith(("http", "/", "#", "@")) or len(text) > 200:
        return []
    text = text[found.end() :] if (found := _BY.match(text)) and found[0].lower() == "by " else text
    parts = [part.strip() for part in _BETWEEN_NAMES.split(text)]
    return parts if all(" " in part and _leading_name(part) == part for part in parts) else [text]


def _names_in_line(line: Line) -> list[str]:
    by = _BY.search(line.text)
    marked = [node for node in _elements(line) if _names_author(node)]
    if links := [text_of(node).removeprefix("by ").removeprefix("By ") for node in marked if node.tag == "a"]:
        return _unique([text for text in links if 1 < len(text) < 60 and not text.startswith("@")])
    if by is None and not marked:
        return []
    text = line.text[by.end() :] if by else text_of(marked[0])
    if line.is_prose and line.text.endswith(".") and not marked:
        return []
    parts = _BETWEEN_NAMES.split(_AFTER_NAMES.split(text)[0])
    names: list[str] = []
    for part in map(str.strip, parts):
        name = _leading_name(part)
        if not name or (" " not in name and name.isascii() and (names or not marked)):
            break
        names.append(name)
        if name != part:
            break
    # In "Ann Lee, Science Editor" the second part is a post; a list of people ends with "and".
    is_list = any(f" {word} " in text for word in words.AND) or "、" in text
    return _unique(names if is_list else names[:1])


def _leading_name(text: str) -> str:
    """The words at the start that could be a name."""
    taken = []
    for word in text.split()[:6]:
        if not word[0].isalpha() or (word[0].islower() and word not in words.NAME_PARTICLES):
            break
        taken.append(word)
    while taken and taken[-1] in words.NAME_PARTICLES:
        taken.pop()
    return " ".join(taken)


def _unique(names: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, names)))
