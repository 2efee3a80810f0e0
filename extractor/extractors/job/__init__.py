"""Job postings, and the lists that lead to them."""

from __future__ import annotations

from collections.abc import Iterator

from extractor.dom.document import Document, Node
from extractor.dom.prose import boilerplate_of, main_heading, text_of_title
from extractor.dom.text import has_mark, mark_pattern, text_of
from extractor.dom.tree import holds
from extractor.dom.urls import same_site
from extractor.extractors.fields import Subject, declared_fields, fill, label_key, labels_of
from extractor.extractors.job.entries import heads_a_list, job_entries, names_jobs, numbered_jobs, postings_elsewhere
from extractor.extractors.job.facts import is_section
from extractor.extractors.registry import ARTICLE, JOB
from extractor.extractors.result import Evidence, Reading, Record
from extractor.locales import jobs as words
from extractor.records.entries import find_teasers, is_this_page, own_lines, own_url
from extractor.records.groups import find_text_groups
from extractor.schemas import JobPosting
from extractor.structured import Entity, of_type

_ENOUGH_FEATURES = 3
_LONGEST_POSTING = 10_000
_MANY_ENTRIES = 8
_TITLE_MARK = mark_pattern("(?:job|position|posting|vacancy) ?(?:title|name)")


def read_jobs(document: Document) -> Reading:
    """A posting's page gives that job alone. A list gives its entries, or its rows if they lead nowhere on the site."""
    heading, boilerplate = main_heading(document), boilerplate_of(document)
    marked = [one for one in of_type(document, *JOB.schema_org) if one.node not in boilerplate and _title(one)]
    entries = job_entries(document)
    if own := _own_markup(marked, heading, entries, document):
        return Reading("detail", [_job(document, Record({}, entities=[own]), is_detail=True).record], "structured")
    if len(marked) > max(len(entries), 1) and not any(_has_own_page(one, document) for one in marked):
        records = (Record({}, nodes=[] if one.node is None else [one.node], entities=[one]) for one in marked)
        return Reading("listing", [_job(document, record).record for record in records], "structured")
    is_list = heading is None or heads_a_list(text_of(heading))
    lower = _lower_title(document) if is_list else None
    if lower is not None and (posting := _visible_posting(lower, len(entries), document)):
        return Reading("detail", [posting])
    if heading is not None and is_list and not entries:
        entries = numbered_jobs(document)
    first = next((line.text for line in own_lines(document) if line.is_heading), "")
    texts = [document.url, text_of_title(document), first if heading is None else text_of(heading), *entries[:1]]
    is_about_jobs = bool(marked) or any(map(names_jobs, texts))
    if is_list and is_about_jobs and entries and 2 * len(entries) >= max(map(len, _groups(document))):
        return _index(document, entries)  # whatever the rows hold
    rows = _rows(document, alone=True) if is_list else []
    may_be_posting = not (is_list and (rows or entries))
    if heading is not None and may_be_posting and (posting := _visible_posting(heading, len(entries), document)):
        return Reading("detail", [posting])
    rows = rows if is_list else _rows(document, alone=False)
    if is_about_jobs or 2 * sum(map(_has_job_facts, rows)) > len(rows):
        if entries and 2 * len(entries) >= len(rows):
            return _index(document, entries)
        if rows := rows or _linked_rows(document):
            return Reading("listing", rows)
    return Reading("other", note="the page is neither a job posting nor a list of jobs")


def _index(document: Document, entries: list[str]) -> Reading:
    elsewhere = [teaser.url for teaser in postings_elsewhere(document, entries)]
    note = f"postings on other sites: {len(elsewhere)}" if elsewhere else ""
    return Reading("index", entries=entries, entries_elsewhere=elsewhere, note=note, unread_cards=len(elsewhere))


def _linked_rows(document: Document) -> list[Record]:
    """A careers page may show only titles, and leave the rest to an applicant system."""
    teasers = postings_elsewhere(document, [])
    rows = (Record({"url": one.url}, {"url": Evidence("page", one.url)}, one.nodes, entities=[]) for one in teasers)
    return [row for row in rows if "title" in _job(document, row).record.values] if len(teasers) > 1 else []


def _job(document: Document, record: Record, *, is_detail: bool = False) -> Subject:
    record.nodes = document.root.findall("body") if is_detail else record.nodes
    subject = Subject(document, record, JobPosting, is_detail)
    fill(subject, declared_fields(JobPosting))
    return subject


def _title(entity: Entity) -> str:
    return (entity.text("title", "name") or "").casefold()


def _has_own_page(entity: Entity, document: Document) -> bool:
    url = own_url(entity, document)
    return url is not None and same_site(url, document.url) and not is_this_page(url, document)


def _own_markup(marked: list[Entity], heading: Node | None, entries: list[str], document: Document) -> Entity | None:
    shown = text_of(heading).casefold() if heading is not None else ""
    if named := [one for one in marked if _title(one) == shown]:
        return next((one for one in named if not _has_own_page(one, document)), named[0])
    here = [one for one in marked if (url := own_url(one, document)) and is_this_page(url, document)]
    if len(set(map(_title, here))) == 1:
        return here[0]
    if len(set(map(_title, marked))) != 1:
        return None
    is_featured = bool(entries) and (heads_a_list(shown) or _has_own_page(marked[0], document))
    return None if is_featured and _title(marked[0]) not in shown else marked[0]


def _groups(document: Document) -> list[list[list[Node]]]:
    return [*find_text_groups(document)[:3], [teaser.nodes for teaser in find_teasers(document)]]


def _rows(document: Document, *, alone: bool) -> list[Record]:
    """The best group of records in which most have a title and one more fact. With `alone`, one row is enough."""
    teasers, boilerplate = find_teasers(document), boilerplate_of(document)
    links = {node: teaser.url for teaser in teasers for node in teaser.nodes}
    lone = list(_lone_row(document)) if alone else []
    for group in (*_groups(document), lone):
        runs = [run for run in group if run[0] not in boilerplate and (run[0].tag != "tr" or holds(run[0], "td"))]
        rows = [_job(document, Record({}, nodes=run, entities=[])).record for run in runs]
        records = [row for row in rows if "title" in row.values]
        with_facts = sum(bool(row.values.keys() - {"title", "description"}) for row in records)
        if (len(records) > 1 or group is lone) and 2 * with_facts > len(records):
            for record in records:
                if url := links.get(record.nodes[0]):
                    record.values["url"], record.evidence["url"] = url, Evidence("page", url)
            return records
    return []


def _lone_row(document: Document) -> Iterator[list[Node]]:
    """The one block with a heading of its own, or the one row of a table."""
    boilerplate = boilerplate_of(document)
    blocks = [node.getparent() for node in document.root.iter("h2", "h3", "h4") if node not in boilerplate]
    blocks += [row for row in document.root.iter("tr") if row not in boilerplate and row.find("th") is None]
    if len(blocks) == 1 and blocks[0] is not None and not holds(blocks[0], "h1"):
        yield [blocks[0]]


def _has_job_facts(row: Record) -> bool:
    """Events have a location too, and subscriptions a sum by the month."""
    names = row.values.keys()
    kind = row.values.get("employment_type", "").lower()
    is_employment = any(known in kind for known in words.EMPLOYMENT_TYPES)
    return is_employment or ("location" in names and bool(names & {"company", "salary_period"}))


def _lower_title(document: Document) -> Node | None:
    """Under no <h1> or under "Careers": the heading, or the text called a title, that the page's <title> repeats."""
    title = text_of_title(document).casefold()
    for line in own_lines(document):
        is_title = line.is_heading or has_mark(line.node, _TITLE_MARK)
        if is_title and 3 < len(line.text) < 120 and line.text.casefold() in title and not heads_a_list(line.text):
            return line.block if line.is_heading else line.node
    return None


def _visible_posting(heading: Node, entries: int, document: Document) -> Record | None:
    """A page without markup is a posting if enough says so: facts, the usual sections, a way to apply, its URL."""
    title = text_of(heading)
    record = Record({"title": title}, {"title": Evidence("page", title, heading)}, entities=[])
    job = _job(document, record, is_detail=True)
    said = {label_key(pair.label) for pair in job.pairs}
    labels = min(sum(not said.isdisjoint(labels_of(JobPosting, name)) for name in words.LABELS), 2)
    sections = min(sum(map(is_section, job.lines)), 2)
    can_apply = any(len(one.text) < 40 and any(word in one.text.lower() for word in words.APPLY) for one in job.lines)
    terms = len(record.values.keys() & {"employment_type", "salary_period"})
    in_jobs, text = names_jobs(document.url), record.values.get("description", "")
    features = labels + sections + can_apply + terms + in_jobs + bool((in_jobs or terms > 1) and terms and text)
    if len(text) > _LONGEST_POSTING:  # a guide names pay and places too
        is_specific = can_apply and sections > 0
    elif in_jobs:
        is_specific = bool(can_apply or labels or sections or terms)
    else:  # guides and products have a "Type" and a "Location" too
        is_marked_otherwise = bool(of_type(document, "Product", *ARTICLE.schema_org))
        is_specific = (can_apply and sections > 0) or (_has_job_facts(record) and not is_marked_otherwise)
    # A careers page may have the usual sections and a way to apply too, but no facts of its own.
    is_careers_page = (entries >= 2 or heads_a_list(title)) and not (labels or terms)
    # A search's filters have a posting's labels, and its results are all that it has to say.
    running = sum(len(line.text) for line in job.lines if line.is_prose)
    teased = sum(one.size for one in find_teasers(document)) if entries >= _MANY_ENTRIES else 0
    is_search = not sections and teased > 2 * running
    return record if is_specific and features >= _ENOUGH_FEATURES and not (is_careers_page or is_search) else None
