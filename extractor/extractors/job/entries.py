"""Which of a page's links lead to postings. A board also links to other searches, its employers and its advice."""

from __future__ import annotations

import re
from statistics import fmean

from extractor.dom.document import Document
from extractor.dom.text import pieces_of
from extractor.dom.urls import same_site, split
from extractor.extractors.registry import JOB
from extractor.locales import jobs as words
from extractor.records.entries import Teaser, content_links, entry_urls, find_teasers
from extractor.records.labels import card_word
from extractor.records.shapes import kind_of

_SAMPLE = 30
_ID = re.compile(r"\d{3}")
_TOPIC = re.compile(f"(?<![a-zа-я])(?:{'|'.join(words.TOPIC)})")
_JOB_PATH = re.compile(rf"/(?:{'|'.join(words.TOPIC)})[a-z]{{0,8}}/[^/]{{0,120}}\d{{3}}[^/]{{0,120}}/?$")


def job_entries(document: Document) -> list[str]:
    """The postings on this site. In doubt a link stays: its own page will show what it is."""
    teasers = {teaser.url: teaser for teaser in find_teasers(document)}
    urls = [
        url for url in entry_urls(document, JOB.schema_org) if not _is_other_content(url, teasers.get(url), document)
    ]
    paths = {url: "?".join(split(url)[2:4]) for url in urls}
    others = {url for url in urls if not names_jobs(paths[url]) and not _ID.search(paths[url])}
    # A careers page shows its offices and its stories beside its jobs. Those have other folders and shorter names.
    jobs = [path for path in paths.values() if names_jobs(path.rpartition("/")[0])]
    are_shorter = len(jobs) > 1 and others and fmean(map(len, jobs)) >= fmean(len(paths[url]) for url in others)
    kinds = {_kind_of(teasers[url]) for url in urls if url in teasers and url not in others}
    are_few = 2 * len(others) < len(urls) - len(others)
    odd = {url for url in others if are_shorter or (are_few and url in teasers and _kind_of(teasers[url]) not in kinds)}
    return [url for url in urls if url not in odd]


def postings_elsewhere(document: Document, entries: list[str]) -> list[Teaser]:
    """Teasers of postings on other sites: those built like the `entries`, and those whose URLs name jobs."""
    teasers, own = find_teasers(document), set(entries)
    kinds = {_kind_of(teaser) for teaser in teasers if teaser.url in own}
    return [
        teaser
        for teaser in teasers
        if not same_site(teaser.url, document.url)
        and (_kind_of(teaser) in kinds if kinds else names_jobs(teaser.url) or _is_one_of_a_board(teaser, teasers))
        and all(card_word(piece.text) != "sponsored" for piece in pieces_of(teaser.nodes, document))
    ]


def _is_one_of_a_board(teaser: Teaser, teasers: list[Teaser]) -> bool:
    """An applicant system has all the postings, where partners and the press each have a site of their own."""
    return sum(same_site(teaser.url, other.url) for other in teasers[:_SAMPLE]) > 2


def _kind_of(teaser: Teaser) -> tuple[str, str]:
    parent = teaser.nodes[0].getparent()
    return kind_of(teaser.nodes[0]), "" if parent is None else kind_of(parent)


def _is_other_content(url: str, teaser: Teaser | None, document: Document) -> bool:
    """A story, or another list: "Python jobs in Leeds"."""
    _, _, path, query, _ = split(url.lower())
    *folders, last = path.strip("/").split("/")
    if last in words.LIST_HEADINGS and not _ID.search(query):
        return True
    pieces = pieces_of(teaser.nodes, document) if teaser and not _ID.search(f"{last}?{query}") else []
    if 0 < len(pieces) <= 2 and heads_a_list(pieces[0].text):
        return True
    own = split(document.url.lower())[2].split("/")
    return not words.OTHER_FOLDERS.difference(own).isdisjoint(folders) and not names_jobs(path)


def numbered_jobs(document: Document) -> list[str]:
    """A board with one opening has no row of teasers, but the link to it has a job's URL."""
    urls = dict.fromkeys(content_links(document).values())
    return [url for url in urls if same_site(url, document.url) and _JOB_PATH.search(split(url)[2].lower())]


def heads_a_list(heading: str) -> bool:
    text = "".join(character if character.isalnum() or character == "'" else " " for character in heading.lower())
    return any((f" {phrase} " if phrase.isascii() else phrase) in f" {text} " for phrase in words.LIST_HEADINGS)


def names_jobs(text: str) -> bool:
    return _TOPIC.search(text.lower().replace("-", " ")) is not None
