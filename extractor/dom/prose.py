"""A page's content as lines of text, apart from its menus, sidebars, comments and related teasers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container
from itertools import islice

from extractor.dom.document import Document, Node, per_page
from extractor.dom.lines import Line, lines_from, lines_in
from extractor.dom.looks import CODE_TAGS
from extractor.dom.regions import (
    ASIDE,
    BOILERPLATE,
    COMMENTS,
    MARGIN,
    RELATED,
    WIDGET,
    content_of,
    heads_content,
    is_logo,
    parts_in,
)
from extractor.dom.text import BLOCK_TAGS, has_mark, is_hidden, mark_pattern, text_of, walk
from extractor.dom.tree import holds, is_inside, with_ancestors
from extractor.locales import entries as words

_LONG_TEXT, _SOME_TEXT = 1000, 300
_NAVIGATION, _MARGINS = mark_pattern("nav", "navigation"), mark_pattern("side ?bar", "footer")
_AROUND_CONTENT = BOILERPLATE | ASIDE | MARGIN | RELATED | COMMENTS | WIDGET


@per_page
def boilerplate_of(document: Document) -> set[Node]:
    """Every element in the site's header, footer, menus, sidebars, comments and related teasers."""
    titles = (node for node in islice(document.root.iter("h1"), 5) if not is_logo(node, document))
    content = {*content_of(document), *with_ancestors(titles), *document.root.iter("article")}
    around_text = with_ancestors(_longest_text(document))

    def is_content(node: Node, region: int) -> bool:
        # "sidebar-grid__content" is named after what stands beside the text.
        is_misnamed = not region & ~(MARGIN | WIDGET) and (node in around_text or _is_no_menu(node, document))
        is_main_column = region == ASIDE and node in around_text and not holds(document.root, "main")
        return node in content or is_misnamed or is_main_column or heads_content(node, region)

    parts = parts_in(document.root, _AROUND_CONTENT, is_content)
    boilerplate = {inner for part, _ in parts for inner in part.iter()}
    for heading in document.root.iter("h2", "h3", "h4", "h5", "h6"):
        if heading not in boilerplate and _introduces_related(heading):
            boilerplate.update(inner for part in _section_under(heading, content_of(document)) for inner in part.iter())
    return boilerplate


@per_page
def content_lines(document: Document) -> list[Line]:
    """The visible lines outside the boilerplate, in order."""
    boilerplate = boilerplate_of(document)
    # Its blocks need not be entered. Any other element may hold a block, which breaks the line around it.
    closed = {*CODE_TAGS, *(node for node in boilerplate if node.tag in BLOCK_TAGS)}
    return lines_from(walk(document.root.findall("body"), document, closed=closed).pieces, boilerplate)


@per_page
def visible_lines(document: Document) -> list[Line]:
    """All lines, boilerplate too."""
    return lines_in(document.root.findall("body"), document)


@per_page
def main_heading(document: Document) -> Node | None:
    """The <h1> of the content. Of several, the one that the page's title repeats."""
    title = text_of_title(document).casefold()
    shown = [node for node in islice(document.root.iter("h1"), 20) if not is_hidden(node, document) and text_of(node)]
    own = [node for node in shown if node not in boilerplate_of(document) and not is_logo(node, document)]
    in_title = [node for node in own if text_of(node).casefold() in title]
    if in_title:
        return max(in_title, key=lambda node: len(text_of(node)))
    lower = (node for node in islice(document.root.iter("h2", "h3"), 40) if node not in boilerplate_of(document))
    after_site = title.partition(" - ")[2] or None
    texts = ((node, text_of(node).casefold()) for node in lower)
    repeated = (node for node, text in texts if (len(text) > 8 and title.startswith(text)) or text == after_site)
    return own[0] if own else next(repeated, None)


def text_of_title(document: Document) -> str:
    return " ".join((document.root.findtext("head/title") or "").split())


def _is_no_menu(node: Node, document: Document) -> bool:
    """Whether what is named after navigation, as a tab's panel may be, has a text of its own and few links."""
    if not has_mark(node, _NAVIGATION) or has_mark(node, _MARGINS) or holds(node, "input", "select", "button"):
        return False
    outline = walk([node], document)
    size, *links = (sum(len(piece.text) for piece in outline.within(one)) for one in (node, *node.iter("a")))
    return not links or (size > max(_SOME_TEXT, 3 * sum(links)) and not is_hidden(node, document))


def _longest_text(document: Document) -> list[Node]:
    """The element whose own paragraphs are longest, if they make a long text."""
    sizes = Counter[Node]()
    for paragraph in document.root.iter("p"):
        if (parent := paragraph.getparent()) is not None:
            sizes[parent] += sum(map(len, paragraph.itertext()))
    return [node for node, size in sizes.most_common(1) if size > _LONG_TEXT]


def _introduces_related(heading: Node) -> bool:
    text = text_of(heading).lower()
    is_title = holds(heading, "a") or is_inside(heading, "a")
    return len(text) < 40 and not is_title and any(phrase in text for phrase in words.RELATED)


def _section_under(heading: Node, spine: Container[Node]) -> list[Node]:
    """The heading and the blocks of links that follow it."""
    start = heading
    while start.getnext() is None and (parent := start.getparent()) is not None and len(parent) == 1:
        start = parent
    section = [start]
    for sibling in start.itersiblings():
        is_text = sibling.tag == "p" and len(text_of(sibling)) > 200
        if sibling in spine or sibling.tag == heading.tag or is_text or not holds(sibling, "a"):
            break
        section.append(sibling)
    return section
