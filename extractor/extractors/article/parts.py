"""An article that is spread over several pages."""

from __future__ import annotations

from extractor.dom.document import Document, Node
from extractor.dom.regions import COMMENTS, content_of, region_of
from extractor.dom.text import is_hidden
from extractor.dom.tree import lineage
from extractor.dom.urls import same_site, split, without_tracking
from extractor.pagination.labels import Label, label_of, page_number, short_text, spoken_texts
from extractor.pagination.steps import Place, Step, place_of, step_between

_ONWARD = (Label.NEXT_PAGE, Label.NEXT, Label.ONWARD, Label.ARROW, Label.DOUBLE_ARROW)
_OF_COMMENTS = ("comment", "cpage", "disqus", "replies", "respond")


def next_part(document: Document) -> str | None:
    """This page's URL with a page number one higher, if a link that is not among the comments leads there."""
    here, own_folder = place_of(document.url), split(document.url)[2].rpartition("/")[0].rpartition("/")[0]
    links: dict[str, list[Node]] = {}
    for node in document.root.iter("a", "link"):
        is_near = node.tag == "a" or "next" in node.get("rel", "")
        url = document.resolve(node.get("href")) if is_near and any(map(str.isdigit, node.get("href", ""))) else None
        if url and split(url)[2].startswith(own_folder) and same_site(url, document.url):
            links.setdefault(url.partition("#")[0], []).append(node)
    for url, nodes in links.items():
        there = place_of(url)
        step = step_between(here, there)
        if step not in (Step.NEXT, Step.COUNTED) or any(_is_for_comments(node, document) for node in nodes):
            continue
        shown = [node for node in nodes if node.tag == "link" or not is_hidden(node, document)]
        if _is_named_step(here, there, shown) if step is Step.NEXT else _is_counted_step(here, there, shown):
            return without_tracking(url)
    return None


def first_part(document: Document) -> str | None:
    """For a later page of an article, the link that its pager labels 1."""
    here = place_of(document.url)
    folder, _, last = here.path.rpartition("/")
    is_counted = last.isdecimal() and 1 < int(last[:3]) < 100
    for link in document.root.iter("a") if is_counted or (here.page or 0) > 1 else ():
        if _number(link) == 1 and (url := document.resolve(link.get("href"))) and same_site(url, document.url):
            there = place_of(url)
            is_first = there.path in (folder, f"{folder}/1") if is_counted else there.path == here.path
            if is_first and (there.page or 1) == 1 and not _is_for_comments(link, document):
                return without_tracking(url.partition("#")[0])
    return None


def _is_named_step(here: Place, there: Place, links: list[Node]) -> bool:
    """As in "?page=2". On a site's root, "?p=8" is the post after "?p=7"; "?page=1" may be this very page."""
    if (here.path, here.query) != (there.path, there.query) or not (here.path or here.query) or not links:
        return False
    is_first = here.page is None and there.page == 1
    return not is_first or any(_number(link) == 2 or _labels(link) & {*_ONWARD} for link in links)


def _is_counted_step(here: Place, there: Place, links: list[Node]) -> bool:
    """A bare number may be the next article's, as in "/news/8" and "/story-2", unless the link calls it a page."""
    place = f"{there.path} {' '.join(there.query.values())}"
    if any(Label.NEXT_PAGE in _labels(link) or ((number := _number(link)) and str(number) in place) for link in links):
        return True
    is_below = there.path == f"{here.path}/2"
    return is_below and any(link.tag == "link" or _labels(link) & {*_ONWARD} for link in links)


def _number(link: Node) -> int | None:
    return page_number(short_text(link))


def _labels(link: Node) -> set[Label]:
    return set(map(label_of, (short_text(link), *spoken_texts(link))))


def _is_for_comments(link: Node, document: Document) -> bool:
    _, _, path, query, fragment = split(link.get("href", "").lower())
    named = f"{path.rstrip('/').rpartition('/')[2] if 'page' in path else ''} {query} {fragment}"
    around = (node for node in lineage(link) if node not in content_of(document))
    return any(word in named for word in _OF_COMMENTS) or any(region_of(node) & COMMENTS for node in around)
