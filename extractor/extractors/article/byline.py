"""Who wrote an article, and when."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import dropwhile, islice

from extractor.dom.document import Document, Node
from extractor.dom.lines import Line
from extractor.dom.prose import boilerplate_of, visible_lines
from extractor.dom.regions import COMMENTS, POPUP, RELATED, region_of
from extractor.dom.text import has_mark, mark_pattern, marks_of, text_of
from extractor.dom.tree import is_larger, lineage
from extractor.dom.urls import same_site, split
from extractor.extractors.fields import Candidate, Subject
from extractor.extractors.result import Evidence
from extractor.locales import entries as words
from extractor.locales.matching import any_of, says
from extractor.records.entries import own_heading, own_lines
from extractor.records.shapes import kind_of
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
_OTHER_CREDIT = re.compile(rf"\b{any_of(words.OTHER_CREDITS)}.*?(?=\b{any_of(words.BY)} (?-i:[A-Z])|$)", re.IGNORECASE)
_BETWEEN_NAMES = re.compile(rf",? (?:{'|'.join(sorted(words.AND))}) |, ?|[、，;] ?| [/|] ")
_AFTER_NAMES = re.compile(r"[|·•(/@\d]| [–—-] ")
_AUTHOR_MARK = mark_pattern("authors?|bylines?|autor|auteur|writer|person|reporter|attribution")
_DATE_MARK = re.compile(r" (?:date|published|posted|pubdate|time|timestamp|datum|meta|byline) ")
_LINES_BEFORE, _LINES_AFTER, _SHORT = 3, 10, 160
_BOX = 30
"""Elements in a box whose name still says what each of its lines is."""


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
    return near + _signatures(heading, subject.document) + (later if len(later) <= 3 else [])


def _signatures(heading: Node | None, document: Document) -> list[Line]:
    """Just below the heading, a box for the author is the article's own though it be an <aside> or a <footer>."""
    boilerplate = boilerplate_of(document)
    below = dropwhile(lambda line: line.block is not heading, visible_lines(document))
    boxed = (line for line in islice(below, _LINES_AFTER) if line.nodes[0] in boilerplate and len(line.text) <= _SHORT)

    def is_about_others(line: Line) -> bool:
        around = [node for node in lineage(line.nodes[0], 6) if node in boilerplate]
        urls = (document.resolve(one.get("href")) for one in around[-1].iter("a") if not _names_author(one))
        is_teaser = any(url and same_site(url, document.url) for url in urls)
        return is_teaser or any(region_of(node) & (RELATED | COMMENTS | POPUP) for node in around)

    return [line for line in boxed if _is_marked(line) and not is_about_others(line)]


def _is_marked(line: Line) -> bool:
    return any(node.tag == "time" or _names_author(node) for node in _elements(line))


def _elements(line: Line) -> Iterator[Node]:
    """The elements that hold the line's text, inner before outer."""
    outer = (node for inner in line.nodes for node in islice(inner.iterancestors(), 2) if not is_larger(node, _BOX))
    return iter(dict.fromkeys([*line.nodes, *outer]))


def _names_author(node: Node) -> bool:
    is_named = node.tag not in ("body", "article") and has_mark(node, _AUTHOR_MARK)
    return is_named or node.tag == "address" or _leads_to_author(node)


def _leads_to_author(node: Node) -> bool:
    folders = split(node.get("href", "").lower())[2].strip("/").split("/")[-3:-1]
    return "author" in node.get("rel", "") or not words.AUTHOR_FOLDERS.isdisjoint(folders)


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
        is_sentence = line.block.tag == "figcaption" or (line.is_prose and text.endswith((".", "。")))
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
    site |= words.ACCOUNTS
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
    lines = subject.memo(byline_lines)
    for place, line in enumerate(lines):
        names = _names_in_line(line, follows_by=place > 0 and _is_by(lines[place - 1].text))
        # Where each author has a line, those lines are built alike.
        twins = (other for other in lines[place + 1 :] if names and _are_twins(line, other))
        names += [name for other in twins for name in _names_in_line(other, False) if _is_person(name)]
        yield names, Evidence("page", line.text, line.block)
    metas = meta_tags(subject.document) if subject.is_detail else {}
    tags = [metas.get(name) for name in _AUTHOR_METAS]
    tags += [metas.get("twitter:data1")] if _BY.match(metas.get("twitter:label1", "") + " ") else []
    yield from ((_marked_names(text), Evidence("meta", text)) for text in tags if text)


def _are_twins(line: Line, other: Line) -> bool:
    ours, theirs = (lineage(one.nodes[-1], 5) for one in (line, other))
    return [*map(kind_of, ours)] == [*map(kind_of, theirs)] and ours[-1] is theirs[-1]


def _names_of(person: object) -> list[object]:
    """One Person may carry the names of all the authors."""
    return as_list(person.get("name") or person if isinstance(person, Entity) else person)


def _marked_names(text: str) -> list[str]:
    """The people in a text such as "By Ann Lee and Tom Roe, Science Editor". What is no list of people stays whole."""
    if text.startswith(("http", "/", "#", "@")) or len(text) > 200:
        return []
    if (by := _BY.match(text)) and (by[0].lower().strip() not in words.NAME_PARTICLES or text.count(" ") > 1):
        text = text[by.end() :] if text[by.end() :][:1].isupper() or not text.isascii() else text
    if signed := _SIGNED.findall(text):
        return signed
    text = _REMARK.sub("", text).strip() or text.rpartition("(")[2].rstrip(")")
    parts = [part for part in map(str.strip, _BETWEEN_NAMES.split(text)) if any(map(str.isalpha, part))]
    people = [part for part in parts if _is_person(part)]
    return people if people and people[0] == parts[0] else [text] * bool(parts)


def _is_person(text: str) -> bool:
    is_whole = " " in text or (text[0] >= "\u3040" and len(text) <= 5)
    return is_whole and ":" not in text and _leading_name(text) == text and not says(text, words.ROLES)


def _names_in_line(line: Line, follows_by: bool) -> list[str]:
    """`follows_by` says that the line before is only a word such as "By"."""
    marked = [node for node in _elements(line) if _names_author(node)]
    if _OTHER_CREDIT.search(line.text):
        own_part = _OTHER_CREDIT.sub("| ", line.text)
        found = _BY.search(own_part)
        names = _marked_names(_AFTER_NAMES.split(own_part[found.end() if found else 0 :])[0].strip(" .,"))
        return [name for name in names if (found or marked) and _is_person(name)]
    by = _BY.search(line.text)
    if links := [(text, node) for node in marked if node.tag == "a" and 1 < len(text := text_of(node)) < _SHORT]:
        named = ((name, node) for text, node in links for name in _marked_names(text) if len(name) < 60)
        return [name for name, node in named if _leads_to_author(node) or _is_person(name) or name.isupper()]
    if signed := [] if line.is_prose else _SIGNED.findall(line.text):
        return signed
    if not (by or marked or follows_by) or (line.is_prose and line.text.endswith(".") and not marked):
        return []
    if people := _people_side_by_side(line):
        return people
    own = next((node for node in marked if node in line.nodes), None)
    text = line.text[by.end() :] if by else line.text if own is None else text_of(own)
    names = []
    for part in map(str.strip, _BETWEEN_NAMES.split(_AFTER_NAMES.split(text)[0])):
        is_agency = part.lower() in words.AGENCIES
        name = part if is_agency else _leading_name(part)
        # One word is a name only where its own element says so.
        may_be_one_word = is_agency or (not names and ((own is not None and not _is_by(name)) or not name.isascii()))
        if not name or ":" in name or not (may_be_one_word or " " in name):
            break
        names.append(name)
        if name != part:
            break
    # In "Ann Lee, Science Editor" the second part is a post; a list of people ends with "and".
    is_list = any(f" {word} " in text for word in words.AND) or "、" in text
    if not by and own is None and not all(_is_person(name) or name.lower() in words.AGENCIES for name in names[:1]):
        return []
    return names[:1] + [name for name in names[1:] if is_list and not says(name, words.ROLES)]


def _is_by(text: str) -> bool:
    return _BY.fullmatch(f"{text} ") is not None


def _people_side_by_side(line: Line) -> list[str]:
    """Names that each have an element, which alone parts one from the next, or from a post."""
    pieces = [piece for piece in line.pieces if any(map(str.isalpha, piece.text)) and not _is_by(piece.text)]
    if len(pieces) < 2 or not _is_person(pieces[0].text) or pieces[0].node is line.block or _BY.match(pieces[0].text):
        return []
    alike = (piece.text for piece in pieces if kind_of(piece.node) == kind_of(pieces[0].node))
    return [text for text in alike if _is_person(text) or text.lower() in words.AGENCIES]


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
