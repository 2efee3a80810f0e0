"""The entries of an index page: teasers that each lead to an article or a job.

Rows of like records come from the one finder. Title links come first, since a front page's stories are not alike.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from extractor.dom.document import Document, Node, per_page
from extractor.dom.lines import Line, weight
from extractor.dom.prose import boilerplate_of, content_lines, main_heading, text_of_title
from extractor.dom.text import HEADING_TAGS, is_hidden, text_of
from extractor.dom.tree import holds, lineage
from extractor.dom.urls import canonical, is_route, same_site, split, template_of, without_tracking
from extractor.locales import entries as words
from extractor.pagination.labels import Label, label_of
from extractor.pagination.steps import place_of, without_anchor
from extractor.records.finder import is_folded
from extractor.records.groups import find_text_groups
from extractor.records.links import canonical_link
from extractor.records.shapes import kind_of
from extractor.structured import Entity, as_list, of_type

_TITLE_LENGTH = 20
"""A link this long reads like a title. A shorter one needs a heading, or more text in its record."""
_LONGEST_TEASER = 600
_GROUPS = 6
_NUMBERED = re.compile(r"\d{3}[^/]*/?$")
"""The URL of an entry with a number. Short links to such are titles where headings lead to their likes."""
_TELLING_TEXT = re.compile(r"[^\W\d_]|\d[./-]\d\d?[./-]\d")
"""Words, or a date in figures; not the count beside a menu item."""


@dataclass(frozen=True, slots=True)
class Teaser:
    """`url` may be on another site."""

    url: str
    nodes: list[Node]

    @property
    def size(self) -> int:
        return sum(len(text_of(node)) for node in self.nodes)


@per_page
def find_teasers(document: Document) -> list[Teaser]:
    """The teasers in the page's content, in the page's order and once each."""
    left_out = _links_in_sentences(document) | _own_title_links(document)
    links = {link: url for link, url in content_links(document).items() if link not in left_out}
    teasers = {teaser.url: teaser for teaser in _by_titles(links)}
    for group in find_text_groups(document)[:_GROUPS] if _may_have_more(links, teasers) else ():
        taken = {node for teaser in teasers.values() for part in teaser.nodes for node in part.iter()}
        for teaser in _by_records(group, links):
            if teaser.url not in teasers and not any(node in taken for node in teaser.nodes):
                teasers[teaser.url] = teaser
    teasers = teasers or {teaser.url: teaser for teaser in _by_url(links, document)}
    return _without_main_text([teasers[url] for url in dict.fromkeys(links.values()) if url in teasers], document)


@per_page
def content_links(document: Document) -> dict[Node, str]:
    """The links of the content that could lead to an entry, each with its URL: visible ones, and folded titles."""
    boilerplate, links = boilerplate_of(document), {}
    for node in document.root.iter("a"):
        if node in boilerplate or not {"tag", "author"}.isdisjoint(node.get("rel", "").split()):
            continue
        if url := _entry_url(node.get("href"), document):
            links[node] = url
    hidden = {link for link in links if is_hidden(link, document)}
    builds = {_build_of(link, url) for link, url in links.items() if link not in hidden} if hidden else ()
    titles = (link for link in hidden if _build_of(link, links[link]) in builds or _is_heading_link(link, links))
    hidden -= {link for link in titles if is_folded(link, document)}
    return {link: url for link, url in links.items() if link not in hidden}


def _build_of(link: Node, url: str) -> tuple[str, ...]:
    return template_of(url), *map(kind_of, lineage(link, 3))


@per_page
def teaser_nodes(document: Document) -> set[Node]:
    """Every element inside a teaser."""
    return {inner for teaser in find_teasers(document) for node in teaser.nodes for inner in node.iter()}


def own_heading(document: Document) -> Node | None:
    """The main heading, unless it is that of a teaser."""
    heading = main_heading(document)
    return None if heading in teaser_nodes(document) else heading


@per_page
def own_lines(document: Document) -> list[Line]:
    """The lines of the content outside teasers."""
    teasers = teaser_nodes(document)
    return [line for line in content_lines(document) if line.pieces[0].node not in teasers]


def could_be_title(text: str) -> bool:
    """Whether a text is more than "Read more" or "Next"."""
    return any(map(str.isalpha, text)) and not _is_generic(text)


def entry_urls(document: Document, types: Sequence[str]) -> list[str]:
    """The pages of this site that the teasers lead to, and those that the markup lists."""
    urls = [teaser.url for teaser in find_teasers(document)] + list(_listed_urls(document, types))
    found = {canonical(url): url for url in urls if same_site(url, document.url)}
    paths = {split(url)[2].rstrip("/") for url in found}
    # "/jobs/7/apply" is a part of an entry, as "/story/comments" is.
    parts = ((url, *split(url)[2].rstrip("/").rpartition("/")[::2]) for url in found.values())
    return [url for url, above, last in parts if above not in paths or not _is_action(last)]


def _is_action(segment: str) -> bool:
    return _is_generic(segment) or segment in ("comments", "application", "share", "save")


def own_url(entity: Entity, document: Document) -> str | None:
    """The URL that an entity gives as its own."""
    for name in ("url", "mainEntityOfPage"):
        for value in as_list(entity.find(name)):
            text = value.get("@id") or value.get("url") if isinstance(value, dict) else value
            if isinstance(text, str) and (url := document.resolve(text)):
                return url
    return None


@per_page
def page_url(document: Document) -> str:
    """The page's URL for an item: the canonical one if that is a page of this site, and not its home page."""
    declared, is_routed = canonical_link(document), is_route(split(document.url)[4])
    if declared and not is_routed and same_site(declared, document.url) and any(_path_and_query(declared)):
        return without_tracking(declared)
    return without_tracking(without_anchor(document.url))


def is_this_page(url: str, document: Document) -> bool:
    """By the whole query, since boards and blogs keep an entry's number there."""
    return not is_route(split(url)[4]) and _path_and_query(canonical(url)) in _own_places(document)


@per_page
def _own_places(document: Document) -> set[tuple[str, str]]:
    return {_path_and_query(canonical(own)) for own in (document.url, page_url(document))}


def _path_and_query(url: str) -> tuple[str, str]:
    _, _, path, query, _ = split(url)
    return path.strip("/"), query


def _listed_urls(document: Document, types: Sequence[str]) -> Iterator[str]:
    boilerplate = boilerplate_of(document)
    listed: list[object] = [*of_type(document, *types)]
    for holder in of_type(document, "ItemList"):
        if not holder.is_a("BreadcrumbList", "SiteNavigationElement") and holder.node not in boilerplate:
            listed += as_list(holder.find("itemListElement"))
    for element in listed:
        inner = element.find("item") or element if isinstance(element, Entity) else element
        if isinstance(inner, Entity):
            if inner.node in boilerplate or (inner["@type"] and not inner.is_a(*types, "ListItem", "WebPage", "Thing")):
                continue
            inner = own_url(inner, document) or (inner.get("@id") if inner is not element else None)
        if isinstance(inner, str) and inner.startswith(("http", "/")) and (url := _entry_url(inner, document)):
            yield url


def _entry_url(href: str | None, document: Document) -> str | None:
    url = document.resolve(href)
    if url is None:
        return None
    _, _, path, query, fragment = split(url)
    is_home = not (path.strip("/") or query or is_route(fragment))
    is_other = not words.NOT_ENTRIES.isdisjoint(path.lower().strip("/").split("/")[-2:])
    if is_home or is_other or is_this_page(url := without_anchor(url), document):
        return None
    is_numbered_post = "/p/" in path or "p=" in query
    return None if place_of(url).is_inside and not is_numbered_post else without_tracking(url)


def _may_have_more(links: dict[Node, str], teasers: dict[str, Teaser]) -> bool:
    """Whether a link outside the teasers has a like of it, as in a row of records. Looking for those takes long."""
    taken = {link for teaser in teasers.values() for part in teaser.nodes for link in part.iter("a")}
    kinds: dict[object, set[str]] = defaultdict(set)
    for link, url in links.items():
        kinds[tuple(node.tag for node in lineage(link, 3))].add(url)
    free = {url for link, url in links.items() if link not in taken and url not in teasers}
    return any(len(urls) > 1 and not free.isdisjoint(urls) for urls in kinds.values())


def _without_main_text(teasers: list[Teaser], document: Document) -> list[Teaser]:
    """A long text around one title link is the page's own, unless it is one of a row, as on a blog of whole posts."""
    rows = Counter(
        (teaser.nodes[0].getparent(), teaser.nodes[0].tag) for teaser in teasers if same_site(teaser.url, document.url)
    )
    return [
        teaser
        if rows[teaser.nodes[0].getparent(), teaser.nodes[0].tag] > 1 or teaser.size < _LONGEST_TEASER
        else Teaser(teaser.url, [link for node in teaser.nodes for link in node.iter("a")][:1] or teaser.nodes[:1])
        for teaser in teasers
    ]


def _is_heading_link(link: Node, links: Container[Node]) -> bool:
    """Most of a heading, or its first words where its other links lead to no entry."""
    around = next((node for node in islice(link.iterancestors(), 2) if node.tag in HEADING_TAGS), None)
    if around is not None:
        text, whole = text_of(link), text_of(around)
        is_only = all(other.get("href") == link.get("href") for other in around.iter("a") if other in links)
        return 2 * len(text) > len(whole) or (is_only and whole.startswith(text))
    return holds(link, *HEADING_TAGS)


def _by_titles(links: dict[Node, str]) -> Iterator[Teaser]:
    """Links that are headings, or that are long, stand alone and have others like them. Finds a lone lead story too."""
    headed = {link: url for link, url in links.items() if _is_heading_link(link, links) and text_of(link)}
    alike: dict[tuple[object, ...], list[Node]] = defaultdict(list)
    for link, url in links.items():
        if link not in headed and could_be_title(text_of(link)):
            alike[template_of(url), *(node.tag for node in islice(link.iterancestors(), 3))].append(link)
    titles = dict(headed)
    around_headings = _holders(headed)
    numbered = {template_of(url) for url in headed.values() if _NUMBERED.search(url)}
    for group in filter(None, (_outside_teasers(group, around_headings) for group in alike.values())):
        lengths = sorted(weight(text_of(link)) for link in group)
        are_titles = lengths[len(lengths) // 2] >= _TITLE_LENGTH or all(
            template_of(links[link]) in numbered and _NUMBERED.search(links[link]) for link in group
        )
        if len({links[link] for link in group}) >= 3 and are_titles:
            titles |= {link: links[link] for link in group}
    titles = _without_section_headings(titles)
    holders = _holders(titles)
    for link, url in titles.items():
        yield Teaser(url, _extent(link, holders))


def _holders(titles: dict[Node, str]) -> dict[Node, set[str]]:
    """For each element around a title, the URLs of the titles in it, counted up to two."""
    holders: dict[Node, set[str]] = defaultdict(set)
    for link, url in titles.items():
        for outer in link.iterancestors():
            if len(holders[outer]) > 1:
                break
            holders[outer].add(url)
    return holders


def _outside_teasers(group: list[Node], holders: dict[Node, set[str]]) -> list[Node]:
    """A long link beside each title, such as the employer's name, is part of that title's teaser."""
    homes = [next((outer for outer in islice(link.iterancestors(), 4) if holders.get(outer)), None) for link in group]
    counts = Counter(homes)
    pairs = zip(group, homes, strict=True)
    return [link for link, home in pairs if home is None or len(holders[home]) > 1 or counts[home] > 2]


def _without_section_headings(titles: dict[Node, str]) -> dict[Node, str]:
    """ "Sport" above the sport stories leads to another index."""
    shapes = Counter(map(template_of, set(titles.values())))
    has_long = sum(weight(text_of(link)) >= _TITLE_LENGTH for link in titles) * 2 > len(titles)
    most = max(shapes.values(), default=0)
    return {
        link: url
        for link, url in titles.items()
        if not has_long or shapes[template_of(url)] == most or weight(text_of(link)) >= _TITLE_LENGTH
    }


def _links_in_sentences(document: Document) -> set[Node]:
    """Links in prose are references, except a title that opens a line ("Title: summary") and a "read more"."""
    found = set()
    for line in content_lines(document):
        if line.is_prose:
            owners = [next((one for one in lineage(piece.node, 5) if one.tag == "a"), None) for piece in line.pieces]
            rest = next(
                (piece.text for piece, link in zip(line.pieces, owners, strict=True) if link is not owners[0]), ""
            )
            title = owners[0] if line.block.tag != "p" or rest.lstrip().startswith(tuple("-–—:(|")) else None
            found |= {
                link for link in owners if link is not None and link is not title and not _is_generic(text_of(link))
            }
    return found


def _own_title_links(document: Document) -> set[Node]:
    """An article's heading often links to the article, under a URL that may differ from this one."""
    heading = main_heading(document)
    if heading is None or text_of(heading).casefold() not in text_of_title(document).casefold():
        return set()
    own = {link.get("href") for link in (*heading.iter("a"), *heading.iterancestors("a"))}
    return {link for link in document.root.iter("a") if link.get("href") in own} if own else set()


def _is_generic(text: str) -> bool:
    return text.lower().strip(" .…»›→>") in words.READ_ON or label_of(text) is not Label.NONE


def _extent(link: Node, holders: dict[Node, set[str]]) -> list[Node]:
    """The largest element around the link that holds no other title; for a bare heading, the lines after it too."""
    block = link
    for outer in islice(link.iterancestors(), 6):
        if len(holders[outer]) > 1 or outer.tag in ("body", "main") or _has_other_h1(outer, link):
            break
        block = outer
    nodes = [block]
    if block.tag in HEADING_TAGS or block.tag == "dt":
        for sibling in islice(block.itersiblings(), 4):
            if holders.get(sibling) or sibling.tag in HEADING_TAGS:
                break
            nodes.append(sibling)
    return nodes


def _has_other_h1(block: Node, link: Node) -> bool:
    heading = next(block.iter("h1"), None)
    return heading is not None and heading not in link.iterancestors() and link not in heading.iterancestors()


def _by_records(group: list[list[Node]], links: dict[Node, str]) -> list[Teaser]:
    """Records with a link of their own and more to say than a menu item has."""
    found = [[link for node in record for link in node.iter("a") if link in links] for record in group]
    sharers = Counter(url for own in found for url in {links[link] for link in own})
    teasers = []
    for record, own in zip(group, found, strict=True):
        unique = [link for link in own if sharers[links[link]] == 1]
        texts = [text for node in record for text in node.itertext() if _TELLING_TEXT.search(text)]
        # A row of a table of facts has a label where a teaser has its title: "Company: Acme".
        is_fact = bool(texts) and str(texts[0]).rstrip().endswith(":") and len(texts) == 2
        is_fact = is_fact or (record[0].tag == "tr" and record[0].find("th/a") is None and holds(record[0], "th"))
        if unique and len(texts) > 1 and not is_fact and sum(node.tag == "p" for node in record) < 3:
            best = next((link for link in unique if could_be_title(text_of(link))), unique[0])
            is_minor = not _is_heading_link(best, links) and any(holds(node, *HEADING_TAGS) for node in record)
            onward = next((link for link in unique if _is_generic(text_of(link))), best)
            teasers.append(Teaser(links[onward if is_minor else best], record))
    return teasers if 2 * len(teasers) > len(group) else []


def _by_url(links: dict[Node, str], document: Document) -> list[Teaser]:
    """A bare list of short titles looks like a menu, except that its links lead below the page's own URL."""
    own = place_of(document.url).path
    below = [link for link, url in links.items() if own and split(url)[2].lower().startswith(f"{own}/")]
    teasers = [Teaser(links[link], [link]) for link in below if could_be_title(text_of(link))]
    return teasers if len(teasers) > 1 else []
