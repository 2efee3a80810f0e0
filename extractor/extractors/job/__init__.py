"""Job postings, and the lists that lead to them."""

from __future__ import annotations

import re
from itertools import islice

from extractor.dom.document import Document, Node
from extractor.dom.lines import Line, lines_in
from extractor.dom.prose import content_lines, frame_of, main_heading, text_of_title
from extractor.dom.text import is_hidden, text_of
from extractor.dom.urls import same_site, split, without_tracking
from extractor.extractors.job.facts import fill_from_lines
from extractor.extractors.job.markup import marked_job
from extractor.extractors.job.rows import read_rows
from extractor.extractors.result import Evidence, Reading, Record
from extractor.locales import jobs as words
from extractor.locales.entries import ARTICLE_TYPES
from extractor.records.entries import entry_urls, is_this_page, page_url, teaser_nodes
from extractor.structured import of_type

_ENOUGH_SIGNS = 3
_LONGEST_POSTING = 10_000
_TOPIC = re.compile(f"(?<![a-zа-я])(?:{'|'.join(words.TOPIC)})")
_JOB_PATH = re.compile(rf"/(?:{'|'.join(words.TOPIC)})[a-z]{{0,8}}/[^/]{{0,120}}\d{{3}}[^/]{{0,120}}/?$")


def read_jobs(document: Document) -> Reading:
    """A posting's page gives that job alone. A list gives its entries, or its rows if they lead nowhere on the site."""
    heading = main_heading(document)
    frame = frame_of(document)
    marked = [marked_job(one, document) for one in of_type(document, "JobPosting") if one.node not in frame]
    marked = [record for record in marked if "title" in record.values]
    entries = entry_urls(document, ("JobPosting",))
    if own := _own_markup(marked, heading, entries, document):
        _complete(own, heading, document)
        return Reading("detail", [own], "structured")
    if len(marked) > 1 and not any(_has_own_page(record, document) for record in marked) and len(entries) < len(marked):
        return Reading("listing", marked, "structured")
    is_list = heading is None or _heads_a_list(text_of(heading))
    if heading is not None and is_list and not entries:
        entries = _numbered_jobs(document)
    rows = read_rows(document, alone=is_list)
    if (
        heading is not None
        and not (is_list and (rows or entries))
        and (posting := _visible_posting(heading, len(entries), document))
    ):
        return Reading("detail", [posting])
    is_about_jobs = bool(marked) or _is_about_jobs(heading, entries, document)
    has_job_facts = 2 * sum(map(_has_job_facts, rows)) > len(rows)
    if entries and 2 * len(entries) >= len(rows) and (is_about_jobs or has_job_facts):
        return Reading("index", entries=entries)
    if rows and (is_about_jobs or has_job_facts):
        return Reading("listing", rows)
    return Reading("other", note="the page is neither a job posting nor a list of jobs")


def _numbered_jobs(document: Document) -> list[str]:
    """A board with one opening has no row of teasers, but the link to it has a job's address."""
    frame = frame_of(document)
    links = (link for link in document.root.iter("a") if link not in frame and not is_hidden(link, document))
    urls = (url for link in links if (url := document.resolve(link.get("href"))) and same_site(url, document.url))
    found = (url.partition("#")[0] for url in urls if _JOB_PATH.search(split(url)[2].lower()))
    return [url for url in dict.fromkeys(map(without_tracking, found)) if not is_this_page(url, document)]


def _has_job_facts(row: Record) -> bool:
    """Events have a location too, and subscriptions a sum by the month."""
    names = row.values.keys()
    kind = row.values.get("employment_type", "").lower()
    is_employment = any(known in kind for known in words.EMPLOYMENT_TYPES)
    return is_employment or ("location" in names and bool(names & {"company", "salary_period"}))


def _has_own_page(record: Record, document: Document) -> bool:
    url = record.values.get("url")
    return url is not None and same_site(url, document.url) and not is_this_page(url, document)


def _own_markup(marked: list[Record], heading: Node | None, entries: list[str], document: Document) -> Record | None:
    shown = text_of(heading).casefold() if heading is not None else ""
    if named := [record for record in marked if record.values["title"].casefold() == shown]:
        return next((record for record in named if not _has_own_page(record, document)), named[0])
    here = [record for record in marked if record.values.get("url") and is_this_page(record.values["url"], document)]
    if len({record.values["title"] for record in here}) == 1:
        return here[0]
    if len({record.values["title"] for record in marked}) != 1:
        return None
    is_featured = bool(entries) and (_heads_a_list(shown) or _has_own_page(marked[0], document))
    return None if is_featured and marked[0].values["title"].casefold() not in shown else marked[0]


def _heads_a_list(heading: str) -> bool:
    text = "".join(character if character.isalnum() or character == "'" else " " for character in heading.lower())
    return any((f" {phrase} " if phrase.isascii() else phrase) in f" {text} " for phrase in words.LIST_HEADINGS)


def _own_lines(heading: Node | None, document: Document) -> list[Line]:
    """The content from the heading on, then the two lines above it, without other jobs' teasers."""
    teasers = teaser_nodes(document)
    lines = [line for line in content_lines(document) if line.pieces[0].node not in teasers]
    place = next((place for place, line in enumerate(lines) if line.block is heading), None)
    return lines if place is None else lines[place + 1 :] + lines[max(place - 2, 0) : place]


def _complete(record: Record, heading: Node | None, document: Document) -> int:
    """Fill in from the page what the record lacks. Returns the number of labelled facts."""
    lines = _own_lines(heading, document)
    labels = fill_from_lines(record, lines + _side_facts(document), document)
    if "description" not in record.values and (text := _description(lines, record)):
        record.values["description"], record.evidence["description"] = text, Evidence("page")
    record.values["url"], record.evidence["url"] = page_url(document), Evidence("address")
    record.nodes = document.root.findall("body")
    return labels


def _side_facts(document: Document) -> list[Line]:
    """A box of facts often stands in an <aside>. One with links to other pages may describe other jobs."""
    boxes = [box for box in islice(document.root.iter("aside"), 4) if len(box.findall(".//a")) <= 1]
    return lines_in([box for box in boxes if next(box.iter("input", "select"), None) is None], document)


def _description(lines: list[Line], record: Record) -> str:
    facts = {evidence.node for evidence in record.evidence.values()}
    places = [place for place, line in enumerate(lines) if _is_running_text(line) and line.block not in facts]
    if not places:
        return ""
    start = places[0] - (places[0] > 0 and _is_section(lines[places[0] - 1]))
    return "\n".join(line.text for line in lines[start : places[-1] + 1])


def _is_running_text(line: Line) -> bool:
    is_sentence = line.text.endswith((".", "。", "!")) and line.block.tag == "p"
    return line.is_prose or (not line.linked and (is_sentence or (line.block.tag == "li" and ":" not in line.text)))


def _is_section(line: Line) -> bool:
    return len(line.text) < 50 and any(phrase in line.text.lower().replace("’", "'") for phrase in words.SECTIONS)


def _visible_posting(heading: Node, entries: int, document: Document) -> Record | None:
    """A page without markup is a posting if enough says so: facts, the usual sections, a way to apply, the address."""
    title = text_of(heading)
    record = Record({"title": title}, {"title": Evidence("page", title, heading)})
    labels = _complete(record, heading, document)
    lines = _own_lines(heading, document)
    sections = min(sum(map(_is_section, lines)), 2)
    can_apply = any(len(line.text) < 40 and any(word in line.text.lower() for word in words.APPLY) for line in lines)
    terms = len(record.values.keys() & {"employment_type", "salary_period"})
    in_jobs = _names_jobs(document.url)
    signs = (
        min(labels, 2)
        + sections
        + can_apply
        + terms
        + in_jobs
        + bool((in_jobs or terms > 1) and terms and "description" in record.values)
    )
    if in_jobs:
        is_specific = bool(can_apply or labels or sections or terms)
    else:  # guides and products have a "Type" and a "Location" too
        is_marked_otherwise = bool(of_type(document, "Product", *ARTICLE_TYPES))
        is_specific = (can_apply and sections > 0) or (_has_job_facts(record) and not is_marked_otherwise)
    if len(record.values.get("description", "")) > _LONGEST_POSTING:  # a guide names pay and places too
        is_specific = is_specific and can_apply and sections > 0
    # A careers page may have the usual sections and a way to apply too, but no facts of its own.
    is_careers_page = (entries >= 2 or _heads_a_list(title)) and not (labels or terms)
    return record if is_specific and signs >= _ENOUGH_SIGNS and not is_careers_page else None


def _is_about_jobs(heading: Node | None, entries: list[str], document: Document) -> bool:
    texts = [document.url, text_of_title(document), text_of(heading) if heading is not None else "", *entries[:1]]
    return any(map(_names_jobs, texts))


def _names_jobs(text: str) -> bool:
    return _TOPIC.search(text.lower().replace("-", " ")) is not None
