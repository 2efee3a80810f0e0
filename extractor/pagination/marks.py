"""What class names, ids and ARIA attributes say about an element and its surroundings."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import islice

from extractor.dom.document import Node
from extractor.locales import navigation as words

# Plain bits rather than enum.Flag, whose operators are too slow for every link of every page.
NEXT, RIGHT, BACK, LAST, CURRENT, DISABLED, LOAD_MORE, PAGER, GALLERY, NEIGHBOUR, ASIDE = (1 << n for n in range(11))

_TOKEN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\x00-\x7f]+")
# "disabled:opacity-50" and "not-selected" name a state that the element is not in.
_NOT_NOW = re.compile(r"\S*:\S*|(?<![^\s_-])(?:not?|non)[_-]\S*", re.IGNORECASE)
_NAMING = ("class", "id", "rel", "data-testid", "data-test", "data-action", "data-role")
_SAYING_CURRENT = ("aria-current", "aria-selected", "aria-pressed", "data-active", "data-selected")
_TOKENS = (
    (NEXT, words.NEXT_TOKENS),
    (BACK, words.BACK_TOKENS),
    (LAST, words.LAST_TOKENS),
    (CURRENT, words.CURRENT_TOKENS),
    (DISABLED, words.DISABLED_TOKENS),
    (PAGER, words.PAGER_TOKENS),
    (GALLERY, words.GALLERY_TOKENS),
)
_STEMS = tuple(
    (mark, re.compile("|".join(map(re.escape, stems))))
    for mark, stems in (
        (LOAD_MORE, words.LOAD_MORE_STEMS),
        (PAGER, words.PAGER_STEMS),
        (GALLERY, words.GALLERY_STEMS),
        (NEIGHBOUR, words.NEIGHBOUR_STEMS),
        (ASIDE, words.ASIDE_STEMS),
    )
)
_ONWARD = re.compile("|".join((*words.NEXT_TOKENS, *words.LOAD_MORE_STEMS)))


def marks_of_names(value: str | None) -> int:
    """The marks in one attribute's value."""
    return _marks_of_names(value[:300]) if value else 0


@lru_cache(maxsize=8192)
def _marks_of_names(value: str) -> int:
    names = [_TOKEN.findall(name) for name in _NOT_NOW.sub("", value).split()]
    tokens = {token.lower() for name in names for token in name}
    joined = " ".join(map("".join, names)).lower().replace("nextpostslink", "")
    marks = sum(mark for mark, known in _TOKENS if not known.isdisjoint(tokens))
    marks |= sum(mark for mark, stems in _STEMS if stems.search(joined))
    if not words.RIGHT_TOKENS.isdisjoint(tokens) and not words.ICON_TOKENS.isdisjoint(tokens):
        marks |= LAST if "double" in tokens else RIGHT
    return marks


def is_called_onward(node: Node) -> bool:
    """Whether its class says "next" or "load more". This is asked of every element, so most are let go unparsed."""
    classes = node.get("class", "")[:300]
    is_possible = classes and _ONWARD.search(classes.lower().replace("-", "").replace("_", ""))
    return bool(is_possible and _marks_of_names(classes) & (NEXT | LOAD_MORE))


def marks_of(node: Node) -> int:
    """The marks on the element itself."""
    marks = 0
    for name, value in node.items():
        if name in _NAMING:
            marks |= marks_of_names(value)
        elif name in ("aria-label", "aria-roledescription"):
            marks |= marks_of_names(value) & (PAGER | GALLERY | ASIDE)
        elif name == "disabled" or (name in ("aria-disabled", "data-disabled") and value != "false"):
            marks |= DISABLED
        elif name == "selected" or (name in _SAYING_CURRENT and value not in ("false", "")):
            marks |= CURRENT
        elif name in ("data-slide", "data-bs-slide", "data-glide-dir"):
            marks |= GALLERY
    return marks


def close_marks(node: Node) -> int:
    """The marks on a link or button, on the icon in it, and on the wrappers that hold nothing else."""
    marks = marks_of(node)
    for inner in islice(node.iterdescendants(), 4):
        file_name = (inner.get("src") or inner.get("href") or inner.get("xlink:href") or "")[-60:].rpartition("/")[2]
        marks |= (marks_of(inner) | marks_of_names(file_name or inner.get("data-icon"))) & ~(ASIDE | GALLERY)
    for wrapper in islice(node.iterancestors(), 2):
        if node.getprevious() is not None or node.getnext() is not None or wrapper.tag == "body":
            break
        marks |= marks_of(wrapper)
        node = wrapper
    return marks


def surroundings(node: Node, levels: int = 5) -> int:
    """Whether the node stands in a pager, a gallery, a pair of links to neighbours, or beside the main content."""
    marks = marks_of(node)
    for ancestor in islice(node.iterancestors(), levels):
        if ancestor.tag in ("body", "main"):
            break
        marks |= marks_of(ancestor)
    return marks & (PAGER | GALLERY | NEIGHBOUR | ASIDE)
