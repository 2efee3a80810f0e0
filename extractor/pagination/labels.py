"""What the text on a link or a button says."""

from __future__ import annotations

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from itertools import islice

from extractor.dom.document import Node
from extractor.dom.urls import is_route
from extractor.locales import navigation as words

MAX_LABEL = 70

_WORD = re.compile(r"[^\W\d_]+")
_ASCII_WORD = re.compile("[a-z]+")
_CJK = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]")
_NUMBER = re.compile(r"[\W_]{0,4}(?:([^\W\d_]{1,10})\.? ?)?(\d\d?[,.]\d{3}|\d{1,5})(?: ?([^\W\d_]{1,4}))?[\W_]{0,4}")
_RANGE = re.compile(r"\W{0,2}(\d{1,6}) ?[-–~] ?(\d{1,6})\W{0,2}")
_COUNT = re.compile(r"\+ ?\d+")
_NUMBER_WORDS = words.PAGE | words.CJK_PAGE | {""}
_SIGNALS = words.NEXT | words.ONWARD | words.PREVIOUS | words.LAST | words.MORE | words.LOAD
_NEUTRAL = words.FILLERS | words.PAGE | words.LISTED | words.SHOW | words.LOAD
_ARROWS = words.FORWARD_ARROWS | words.DOUBLE_FORWARD_ARROWS | words.BACK_ARROWS


class Label(Enum):
    NONE = auto()
    NEXT_PAGE = auto()  # "next page", "older posts", "next 20"
    NEXT = auto()
    ONWARD = auto()  # "continue"
    ARROW = auto()
    DOUBLE_ARROW = auto()  # the next page or the last, by the site's taste
    LOAD_MORE = auto()  # "load more", "more results"
    SHOW_MORE = auto()  # could open anything
    MORE = auto()
    NUMBER = auto()
    ELSEWHERE = auto()  # previous, first, last
    NEIGHBOUR = auto()  # "next article", "next slide"
    UNWANTED = auto()  # "more filters", "subscribe to see more"


def short_text(node: Node) -> str:
    """The start of the node's text: enough to tell a label from anything longer, at a bounded cost."""
    size = len(node)
    if size == 1 and not len(inner := node[0]):  # far cheaper than itertext, and the usual case
        text: str | None = f"{node.text or ''} {inner.text or ''} {inner.tail or ''}"
    else:
        text = " ".join(islice(node.itertext(), 24)) if size else node.text
    return " ".join(text.split())[: MAX_LABEL + 1] if text else ""


def spoken_texts(node: Node) -> list[str]:
    """What a screen reader would say for the node, or for the icon in it."""
    parts = list(islice(node.iter(), 5))
    texts = [part.get(name) for part in parts for name in ("aria-label", "title", "alt")]
    return [text.strip() for text in texts if text and len(text) <= MAX_LABEL]


def usable_href(node: Node) -> str | None:
    """The node's link, unless it is only a hook for a script. An <option> may have one as its value."""
    href = (node.get("href") or "").strip()
    if node.tag == "option":
        href = value if "/" in (value := node.get("value", "")) or "?" in value else ""
    if href.startswith("#"):
        return href if is_route(href[1:]) and href.strip("#!/") else None
    return href if href and not href.lower().startswith("javascript:") else None


@lru_cache(maxsize=4096)
def page_number(text: str) -> int | None:
    """The number in "3", "[3]" or "Page 3". A range of rows such as "21-30" counts as the page that it is."""
    if found := _NUMBER.fullmatch(text):
        around = {(found[1] or "").lower(), (found[3] or "").lower()}
        is_bare = around <= _NUMBER_WORDS and not any(sign in text for sign in "$€£¥%+★")
        return int(found[2].replace(",", "").replace(".", "")) if is_bare else None
    if found := _RANGE.fullmatch(text):
        first, last = int(found[1]), int(found[2])
        if last - first >= 4 and first and last % (last - first + 1) == 0:
            return last // (last - first + 1)
    return None


@lru_cache(maxsize=8192)
def label_of(text: str) -> Label:
    """The meaning of a text whose white space is folded."""
    if not text or len(text) > MAX_LABEL or text.endswith("?"):
        return Label.NONE
    if len(text) >= 18 and text.isascii() and _SIGNALS.isdisjoint(_ASCII_WORD.findall(text.lower())):
        return Label.ARROW if "arrow_right" in text else Label.NONE
    if len(text) < 18 and page_number(text) is not None:
        return Label.NUMBER
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("İ", "i")
        if _CJK.search(text):
            return _cjk_label(text.replace(" ", ""))
    found = _WORD.findall(text.lower())
    if not found:
        return _arrow_label(text)
    if _SIGNALS.isdisjoint(found):
        return Label.ARROW if "right" in found and not words.ICON_TOKENS.isdisjoint(found) else Label.NONE
    return _word_label(set(found), counted=any(map(str.isdigit, text)))


def shows_all(text: str) -> bool:
    """Whether a button says "Show all" or "+14"."""
    said = set(_WORD.findall(text.lower()))
    is_plain = said <= words.ALL | words.SHOW | words.LISTED | words.FILLERS
    return bool(said & words.ALL and said & words.SHOW and is_plain) or bool(_COUNT.fullmatch(text))


def _arrow_label(text: str) -> Label:
    arrows = [character for character in text if character in _ARROWS]
    if not arrows or any(map(str.isdigit, text)):
        return Label.NONE
    if "|" in text or not words.BACK_ARROWS.isdisjoint(arrows):
        return Label.ELSEWHERE
    return Label.ARROW if len(arrows) == 1 and arrows[0] in words.FORWARD_ARROWS else Label.DOUBLE_ARROW


def _word_label(found: set[str], *, counted: bool) -> Label:
    others = found - _SIGNALS - _NEUTRAL
    names_list = counted or bool(found & words.LISTED)
    if others & words.NEGATIONS or any(word.startswith(words.COMMITS) for word in others):
        return Label.UNWANTED
    if found & words.MORE or (found & words.LOAD and found & (words.NEXT | words.LISTED)):
        if any(word.startswith(words.NOT_THE_LIST) for word in others):
            return Label.UNWANTED
        if found & words.NEXT and not found & words.LOAD:  # "articles plus anciens"
            return Label.NONE if others else Label.NEXT_PAGE
        return _more_label(found, len(others), names_list=names_list)
    if found & words.NEXT:
        if others and not any(len(word) > 2 for word in found & words.PAGE):
            return Label.NEIGHBOUR if others & words.NOT_A_PAGE and not counted else _counted(others, counted)
        if found & words.SHOW and not found & words.PAGE:  # "show next 24"
            return Label.LOAD_MORE
        return Label.NEXT_PAGE if names_list or found & words.PAGE else Label.NEXT
    if others or found <= words.LOAD:
        return Label.NONE
    if found & words.ONWARD:
        return Label.SHOW_MORE if found & words.SHOW else Label.ONWARD  # "afficher la suite"
    return Label.ELSEWHERE


def _counted(others: set[str], counted: bool) -> Label:
    """ "Next 20 teas" is a label; "Next day delivery" is not."""
    return Label.NEXT if counted and len(others) == 1 else Label.NONE


def _more_label(found: set[str], unknown: int, *, names_list: bool) -> Label:
    if found & words.LOAD:
        return Label.LOAD_MORE if unknown <= 2 else Label.NONE
    if found & words.SHOW:
        return Label.NONE if unknown > 2 else Label.LOAD_MORE if names_list else Label.SHOW_MORE
    if unknown:
        return Label.MORE if unknown == 1 else Label.NONE
    return Label.LOAD_MORE if found & words.LISTED else Label.MORE


def _cjk_label(text: str) -> Label:
    def has(phrases: frozenset[str]) -> bool:
        return any(phrase in text for phrase in phrases)

    letters = "".join(_WORD.findall(text))
    if len(letters) > 14:
        return Label.NONE
    if has(words.CJK_LOAD_MORE) or has(words.CJK_MORE):
        if has(words.CJK_NOT_THE_LIST):
            return Label.UNWANTED
        return Label.LOAD_MORE if has(words.CJK_LOAD_MORE) and "中" not in text else Label.SHOW_MORE
    if has(words.CJK_NEXT_PAGE):
        return Label.NEXT_PAGE
    if has(words.CJK_PREVIOUS) or has(words.CJK_LAST):
        return Label.ELSEWHERE
    if not letters.startswith(tuple(words.CJK_NEXT)):
        return Label.NONE
    if has(words.CJK_NOT_A_PAGE):
        return Label.NEIGHBOUR
    if any(map(str.isdigit, text)):
        return Label.NEXT_PAGE
    return (
        Label.NEXT if letters in words.CJK_NEXT or letters.startswith("次へ") or letters == "다음으로" else Label.NONE
    )
