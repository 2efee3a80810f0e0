"""A page's content as lines of text, apart from its menus, sidebars, comments and related teasers."""

from __future__ import annotations

from itertools import islice

from extractor.dom.document import Document, Node
from extractor.dom.lines import Line, lines_in
from extractor.dom.text import (
    HEADING_TAGS,
    is_hidden,
    marks_of,
    text_of,
)
from extractor.locales import entries as words

_FRAME_TAGS = frozenset({"nav", "aside", "dialog", "select"})


def frame_of(document: Document) -> set[Node]:
    """Every element in the site's header, footer, menus, sidebars, comments and related teasers."""
    return document.memo(_frame)


def content_lines(document: Document) -> list[Line]:
    """The visible lines outside the frame, in order."""
    return document.memo(_content_lines)


def main_heading(document: Document) -> Node | None:
    """The <h1> of the content. Of several, the one that the page's title repeats."""
    title = text_of_title(document).casefold()
    shown = [node for node in islice(document.root.iter("h1"), 20) if not is_hidden(node, document) and text_of(node)]
    own = [node for node in shown if node not in frame_of(document) and not _is_logo(node, document)]
    in_title = [node for node in own if text_of(node).casefold() in title]
    if in_title:
        return max(in_title, key=lambda node: len(text_of(node)))
    lower = (node for node in islice(document.root.iter("h2", "h3"), 40) if node not in frame_of(document))
    after_site = title.partition(" - ")[2] or None
    texts = ((node, text_of(node).casefold()) for node in lower)
    repeated = (node for node, text in texts if (len(text) > 8 and title.startswith(text)) or text == after_site)
    return own[0] if own else next(repeated, None)


def text_of_title(document: Document) -> str:
    return " ".join((document.root.findtext("head/title") or "").split())


def _is_logo(heading: Node, document: Document) -> bool:
    links = (*heading.iter("a"), *heading.iterancestors("a"))
    leads_home = any(document.resolve(link.get("href")) == document.resolve("/") for link in links)
    return leads_home or any(name in marks_of(heading) for name in (" logo ", " site title "))


def _content_lines(document: Document) -> list[Line]:
    return lines_in(document.root.findall("body"), document, frame_of(document))


def _is_in_link(node: Node) -> bool:
    return node.tag == "a" or any(outer.tag == "a" for outer in islice(node.iterancestors(), 4))


def _frame(document: Document) -> set[Node]:
    # Whatever its name, an element around the main heading or the main landmark is not frame.
    anchors = [*islice(document.root.iter("main"), 3)]
    anchors += [node for node in islice(document.root.iter("h1"), 5) if not _is_logo(node, document)]
    spine = {outer for anchor in anchors for outer in (anchor, *anchor.iterancestors())}
    frame: set[Node] = set()
    pending = [child for body in document.root.findall("body") for child in reversed(body)]
    while pending:
        node = pending.pop()
        if node in frame:
            continue
        if node not in spine and _is_frame(node):
            frame.update(node.iter())
        elif node.tag in HEADING_TAGS and node.tag != "h1" and _introduces_related(node):
            frame.update(inner for part in _section_under(node, spine) for inner in part.iter())
        else:
            pending += reversed(node)
    return frame


def _is_frame(node: Node) -> bool:
    if node.tag == "footer":
        return next(node.iterancestors("article", "li"), None) is None
    if node.tag == "header":  # the site's, unless it heads a story
        is_inside = next(node.iterancestors("article", "li", "main", "section"), None) is not None
        return not is_inside and next(node.iter("h2", "h3", "time"), None) is None
    if node.tag in _FRAME_TAGS or node.get("role") in words.FRAME_ROLES:
        return True
    if node.tag == "article" or words.FRAME_TOKENS.isdisjoint(f"{marks_of(node)} {_id_words(node)}".split()):
        return False
    names = f"{node.get('class', '')} {node.get('id', '')}".lower().replace("_", "-").split()
    return any(_names_frame(name.split("-")) for name in names)


def _id_words(node: Node) -> str:
    return node.get("id", "").lower().replace("_", " ").replace("-", " ")


def _names_frame(tokens: list[str]) -> bool:
    return not words.FRAME_TOKENS.isdisjoint(tokens) and (
        tokens[0] in words.FRAME_TOKENS or words.LAYOUT_TOKENS.isdisjoint(tokens)
    )


def _introduces_related(heading: Node) -> bool:
    text = text_of(heading).lower()
    is_title = next(heading.iter("a"), None) is not None or _is_in_link(heading)
    return len(text) < 40 and not is_title and any(phrase in text for phrase in words.RELATED)


def _section_under(heading: Node, spine: set[Node]) -> list[Node]:
    """The heading and the blocks of links that follow it."""
    start = heading
    while start.getnext() is None and (parent := start.getparent()) is not None and len(parent) == 1:
        start = parent
    section = [start]
    for sibling in start.itersiblings():
        is_text = sibling.tag == "p" and len(text_of(sibling)) > 200
        if sibling in spine or sibling.tag == heading.tag or is_text or next(sibling.iter("a"), None) is None:
            break
        section.append(sibling)
    return section
