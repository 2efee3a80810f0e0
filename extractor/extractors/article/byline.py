"""Who wrote an article, and when."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice

from extractor.dom.document import Node
from extractor.dom.lines import Line
from extractor.dom.text import marks_of, text_of
from extractor.extractors.fields import Candidate, Subject
from extractor.extractors.result import Evidence
from extractor.locales import entries as words
from extractor.locales.matching import says
from extractor.records.entries import own_heading, own_lines
from extractor.schemas import FieldSpec
from extractor.structured import Entity, as_list, meta_tags, of_type, text_value
from extractor.structured.typed import bare
from extractor.values.dates import parse_date

_DATE_METAS = (
    *("article:published_time", "og:article:published_time", "datepublished", "article.published", "pubdate"),
    *("publishdate", "publish-date", "publish_date", "parsely-pub-date", "sailthru.date", "dc.date.issued"),
    *("dcterms.issued", "citation_publication_date"),
)
_AUTHOR_METAS = (
    "author",
    "article:author",
    "parsely-author",
    "sailthru.author",
    "dc.creator",
    "citation_author",
    "byl",
)
_STAMP = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T?\d{6}Z?)?|(1\d{9})(?:\d{3})?")
_UPDATE = re.compile(rf"(?:{'|'.join(words.UPDATED)}).*?(?={'|'.join(words.PUBLISHED)}|$)", re.IGNORECASE)
_SIGNED = re.compile(rf"(?:^|[ =\]])([^\W\d]{{2,4}}) ?(?:{'|'.join(words.AFTER_NAME)})(?![^\W\d])")
_REMARK = re.compile(r" ?[(\[（][^()]*[)\]）]|\S+@\S+")
_BY = re.compile(
    rf"(?:^|(?<=[\d|·•,–—-] )|(?<=[\d|·•,–—-]))(?:{'|'.join(map(re.escape, words.BY))})(?:(?<=[:：/]) ?| )",
    re.IGNORECASE,
)
_BETWEEN_NAMES = re.compile(rf",? (?:{'|'.join(sorted(words.AND))}) |, ?|[、，;] ?| [/|] ")
_AFTER_NAMES = re.compile(r"[|·•(/@\d]| [–—-] ")
_AUTHOR_MARK = re.compile(r" (?:author|authors|byline|autor|auteur|writer|person|reporter) ")
_DATE_MARK = re.compile(r" (?:date|published|posted|pubdate|time|timestamp|datum|meta|byline) ")
_LINES_BEFORE, _LINES_AFTER, _SHORT = 3, 10, 160


def byline_lines(subject: Subject) -> list[Line]:
    """The short lines just after the heading, those just before it, and signed ones at the article's end."""
    if not subject.is_detail:
        title = subject.record.values.get("headline", "\0")
        return [line for line in subject.lines if len(line.text) <= _SHORT and line.text != title]
    lines, heading = own_lines(subject.document), own_heading(subject.document)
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


def published(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    """The day of first publication, with its time where that is given."""
    for evidence in _date_texts(subject):
        if stamp := _STAMP.fullmatch(text := evidence.raw or ""):
            text = datetime.fromtimestamp(int(stamp[4]), UTC).isoformat() if stamp[4] else "-".join(stamp.groups()[:3])
        if (value := parse_date(text, subject.document.language)) and value.year > 1970:
            yield value, evidence


def _date_texts(subject: Subject) -> Iterator[Evidence]:
    for name in ("datePublished", "dateCreated", "uploadDate"):
        yield from (Evidence(entity.source, entity.text(name)) for entity in subject.entities)
    if subject.is_detail:
        yield from (Evidence("meta", meta_tags(subject.document).get(name)) for name in _DATE_METAS)
    for line in subject.memo(byline_lines):
        text = _UPDATE.sub(" ", line.text.replace(subject.record.values.get("headline", "\0"), ""))
        for node in _elements(line):
            if node.tag == "time" and text_of(node) in text and "modified" not in marks_of(node):
                yield Evidence("page", node.get("datetime"), node)
        # A date in a sentence is what the article is about.
        is_sentence = line.is_prose and text.endswith((".", "。"))
        if not is_sentence or any(_DATE_MARK.search(marks_of(node)) for node in _elements(line)):
            yield Evidence("page", text, line.block)
    yield from (Evidence(page.source, page.text("datePublished")) for page in _web_pages(subject))


def _web_pages(subject: Subject) -> list[Entity]:
    """Some plug-ins say on the WebPage what belongs to its article, but they date every other page too."""
    return of_type(subject.document, "WebPage", "ItemPage")[:1] if subject.is_detail and subject.entities else []


def authors(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    """The authors' names. Sites put their own name in the author's place, so that one comes last, from markup only."""
    publishers = [entity.text("publisher") for entity in subject.entities]
    site = {bare(name) for name in (*publishers, meta_tags(subject.document).get("og:site_name")) if name}
    own = []
    for names, evidence in _author_lists(subject):
        if any(bare(name) not in site for name in names):
            yield list(dict.fromkeys(names)), evidence
        elif evidence.source != "meta":
            own.append((names, evidence))
    yield from own


def _author_lists(subject: Subject) -> Iterator[tuple[list[str], Evidence]]:
    for entity in (*subject.entities, *_web_pages(subject)):
        people = as_list(entity.find("author") or entity.find("creator"))
        # A Role wraps the person under the property's own name.
        people = [one.find("author") or one if isinstance(one, Entity) else one for one in people]
        texts = [text for one in people for name in _names_of(one) if (text := text_value(name))]
        yield [name for text in texts for name in _marked_names(text)], Evidence(entity.source, ", ".join(texts))
    for line in subject.memo(byline_lines):
        yield _names_in_line(line), Evidence("page", line.text, line.block)
    metas = meta_tags(subject.document) if subject.is_detail else {}
    tags = [metas.get(name) for name in _AUTHOR_METAS]
    tags += [metas.get("twitter:data1")] if _BY.match(metas.get("twitter:label1", "") + " ") else []
    yield from ((_marked_names(text), Evidence("meta", text)) for text in tags if text)


def _names_of(person: object) -> list[object]:
    """One Person may carry the names of all the authors."""
    return as_list(person.get("name") or person if isinstance(person, Entity) else person)


def _marked_names(text: str) -> list[str]:
    """The people in a text such as "By Ann Lee and Tom Roe, Science Editor". What is no list of people stays whole."""
    if text.startswith(("http", "/", "#", "@")) or len(text) > 200:
        return []
    if (by := _BY.match(text)) and (by[0].lower().strip() not in words.NAME_PARTICLES or text.count(" ") > 1):
        text = text[by.end() :] if text[by.end() :][:1].isupper() or not text.isascii() else text
    text = _REMARK.sub("", text).strip() or text.rpartition("(")[2].rstrip(")")
    parts = [part for part in map(str.strip, _BETWEEN_NAMES.split(text)) if any(map(str.isalpha, part))]
    people = [part for part in parts if _is_person(part)]
    return people if people and people[0] == parts[0] else [text] * bool(parts)


def _is_person(text: str) -> bool:
    is_whole = " " in text or (text[0] >= "\u3040" and len(text) <= 5)
    return is_whole and _leading_name(text) == text and not says(text, words.ROLES)


def _names_in_line(line: Line) -> list[str]:
    by = _BY.search(line.text)
    marked = [node for node in _elements(line) if _names_author(node)]
    if links := [text_of(node).removeprefix("by ").removeprefix("By ") for node in marked if node.tag == "a"]:
        return [text for text in links if 1 < len(text) < 60 and not text.startswith("@")]
    if by is None and not marked:
        return [] if line.is_prose else _SIGNED.findall(line.text)
    text = line.text[by.end() :] if by else text_of(marked[0])
    if line.is_prose and line.text.endswith(".") and not marked:
        return []
    parts = _BETWEEN_NAMES.split(_AFTER_NAMES.split(text)[0])
    names: list[str] = []
    for part in map(str.strip, parts):
        name = _leading_name(part)
        if not name or name.endswith(":") or (" " not in name and name.isascii() and (names or not marked)):
            break
        names.append(name)
        if name != part:
            break
    # In "Ann Lee, Science Editor" the second part is a post; a list of people ends with "and".
    is_list = any(f" {word} " in text for word in words.AND) or "、" in text
    return names[:1] + [name for name in names[1:] if is_list and not says(name, words.ROLES)]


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
