"""Whether an element is hidden, struck through, or for screen readers only."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import islice

from extractor.dom.document import Node
from extractor.dom.styles import HIDDEN, STRUCK, Styles, declared
from extractor.locales.lists import word_set

SPOKEN = 4
CODE_TAGS = word_set("script style template noscript")
NO_TEXT_TAGS = CODE_TAGS | word_set("head svg iframe object canvas datalist")
STRUCK_TAGS = word_set("s del strike")

_HIDING_ATTRIBUTES = word_set("hidden data-extractor-hidden")
_STRIKING_ATTRIBUTES = word_set("data-extractor-struck data-a-strike")
_TELLING_ATTRIBUTES = _HIDING_ATTRIBUTES | _STRIKING_ATTRIBUTES | {"style"}
_HIDING_CLASSES = word_set(
    """hidden hide d-none is-hidden u-hidden invisible ng-hide aok-hidden uk-hidden tw-hidden w-condition-invisible
    displaynone display-none unvisible w-hidden-main"""
)
_SHOWN_ON_DESKTOP = re.compile(
    r"(?:xs|sm|md|lg|xl|tablet|laptop|desktop|min-\[\d{3}px\]):(?:tw-)?(?:block|flex|grid|inline|table|contents)"
    r"|d-(?:sm|md|lg|xl)-(?!none)"
)
_HIDDEN_ON_DESKTOP = re.compile(
    r"(?:md|lg|xl):(?:tw-)?hidden|d-(?:md|lg|xl)-none|hidden-lg|visible-xs|(?:medium|large)-up--?hide"
    r"|hidden-(?:lap|tablet)-and-up|price[\w-]{0,30}--hidden"
)
_SPOKEN_CLASS = re.compile(
    r"sr-?only|visually-?_?hidden|screen-?_?reader|off-?screen|show-for-sr|assistive|a11y-hid|^clipped$"
)
_STRUCK_CLASS = re.compile(r"line-?_?through|strike|striked|crossed|barr[eé]d?(?![a-z])|tachado|durchgestrichen")
_NEGATED_CLASS = re.compile(r"(?:^|[-_])(?:no|not|has|with|without)[-_]|:")
# A part of each name above that gives a look. Few classes have one, and this is the quick way to tell.
_TELLING_CLASS = re.compile("hid|none|visible|only|screen|-sr|assistive|clipped|through|stri|crossed|barr|tachado")


def look_of(node: Node, styles: Styles | None = None) -> int:
    """The bits HIDDEN, STRUCK and SPOKEN of the element itself, its ancestors aside."""
    tag, names = node.tag, node.keys()
    if tag in NO_TEXT_TAGS or type(tag) is not str:
        return HIDDEN
    classes = node.get("class", "") if "class" in names else ""
    look = _class_look(classes) if classes else 0
    if styles is not None:
        look |= styles.look(node, tag, classes, names)
    if tag in STRUCK_TAGS:
        look |= STRUCK
    if look & SPOKEN:
        look &= ~HIDDEN
    if not _TELLING_ATTRIBUTES.isdisjoint(names):
        for bit, is_set in declared(node.get("style", "")):
            look = look | bit if is_set else look & ~bit
        look |= 0 if _HIDING_ATTRIBUTES.isdisjoint(names) else HIDDEN
        look |= 0 if _STRIKING_ATTRIBUTES.isdisjoint(names) else STRUCK
    return look & ~HIDDEN if look & HIDDEN and _is_whole_page(node) else look


def _is_whole_page(node: Node) -> bool:
    """A hidden <body>, or the only <main>, is just waiting for its scripts."""
    tag = node.tag
    return tag in ("html", "body") or (tag == "main" and [*islice(node.getroottree().iter("main"), 2)] == [node])


@lru_cache(maxsize=8192)
def _class_look(classes: str) -> int:
    if not _TELLING_CLASS.search(classes := classes.lower()):
        return 0
    names = classes.split()
    hidden = not _HIDING_CLASSES.isdisjoint(names) and not any(map(_SHOWN_ON_DESKTOP.match, names))
    plain = [name for name in names if not _NEGATED_CLASS.search(name)]
    return (
        HIDDEN * (hidden or any(map(_HIDDEN_ON_DESKTOP.fullmatch, names)))
        | STRUCK * any(map(_STRUCK_CLASS.search, plain))
        | SPOKEN * any(map(_SPOKEN_CLASS.search, plain))
    )
