"""An element's pieces as one text in which a price split over several elements is whole again."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence

from extractor.dom.text import Piece, marks_of
from extractor.locales.currencies import NO_DECIMALS
from extractor.values.amounts import HARD, SOFT, is_sign, normal
from extractor.values.price_roles import is_starting_price, label_after, label_before
from extractor.values.rating_text import review_count_of

_MAX_LABEL_LETTERS = 10
_CODE_DIGITS = 5
_CENTS = re.compile(r"(\d\d)(?: ?([^\d\s*]{1,4}))? ?\*?")
_MARK_AND_CENTS = re.compile(r"[.,] ?(?:\d{1,3}(?!\d)|--?|$)")
_ENDS_WITH_NUMBER = re.compile(r"\d[\d.,' ]*$")
_COUNT = re.compile(r"\d+ ([^\W\d_]+)")
_FOOTNOTE = re.compile(r"[(\[]?(?:\d|[*†‡]{1,3})[)\]]?")
_HAS_CENTS = re.compile(r"[.,]\d\d?$")
_CENTS_MARK = re.compile(r" (?:cents?|decimals?|fraction|sup|super|superscript|minor|penny|pence|centimes|centavos) ")
_COUNT_MARK = re.compile(r"review|rating|count |qty|quantity|stock|size|footnote|badge|percent|discount")
_SMALL_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_SMALL_CENTS = re.compile(r"(?<=\d)[.,]?([⁰¹²³⁴-⁹]{2})")


class PriceText:
    """`text`, and the piece that each place in it came from."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self._starts: list[int] = []
        parts: list[str] = []
        length, tail, previous, last_text = 0, "", None, ""
        for piece in pieces:
            if not (text := piece.text).isascii():
                text = " ".join(normal(text).split())
                text = _SMALL_CENTS.sub(lambda found: "." + found[1].translate(_SMALL_DIGITS), text)
            glue = ""
            if previous is not None:
                glue, text = _glue(tail, last_text, text, previous, piece)
            self._starts.append(length + len(glue))
            parts += (glue, text)
            length += len(glue) + len(text)
            tail, previous, last_text = (tail + glue + text)[-24:], piece, text
        self.text = "".join(parts)

    def index_at(self, place: int) -> int:
        return bisect_right(self._starts, place) - 1

    def start_of(self, index: int) -> int:
        return self._starts[index] if index < len(self._starts) else len(self.text) + 1


def _glue(tail: str, last_text: str, text: str, previous: Piece, piece: Piece) -> tuple[str, str]:
    """What joins `text` to the `tail` of the text so far, and `text` as it is then written."""
    # Between raised cents and their whole number, the decimal mark may be for screen readers only.
    one_voice = previous.spoken == piece.spoken or text in (".", ",") or last_text in (".", ",")
    if previous.struck == piece.struck and one_voice and tail:
        if tail[-1].isdecimal() and piece.node.tag == "sup" and _FOOTNOTE.fullmatch(text):
            return "", ""
        if tail[-1].isdecimal() and not _HAS_CENTS.search(tail):
            if _MARK_AND_CENTS.match(text):
                return "", text[0] + text[1:].lstrip()
            if _are_thousands(last_text, text, previous, piece):
                return " ", text
            if text[0] == "€" and len(text) == 3 and _are_cents(tail, text[1:], previous, piece):
                return "", text
            if _are_cents(tail, text, previous, piece):
                return ("," if "." in _last_number(tail) else "."), text
        elif tail[-1] in ".," and tail[-2:-1].isdecimal():
            if _CENTS.fullmatch(text) or text in ("-", "--") or (last_text in ".," and text[:1].isdecimal()):
                return "", text
        elif tail[-1] == "€" and tail[:-1].rstrip(" " + SOFT)[-1:].isdecimal():
            whole = tail[:-1].rstrip(" " + SOFT)
            if not _HAS_CENTS.search(whole) and _are_cents(whole, text.lstrip(",."), previous, piece):
                return ",", text.lstrip(",.")
    if piece.new_line and not (is_sign(text) or (is_sign(last_text) and not _is_count(text))):
        return HARD, text
    return SOFT, text


def _is_count(text: str) -> bool:
    """Whether a line such as "72 in stock" counts something, and so is not the amount that a lone sign lacks."""
    found = _COUNT.match(text)
    return found is not None and not is_sign(found[1]) and label_after(text[found.start(1) :], False) is None


def _last_number(tail: str) -> str:
    found = _ENDS_WITH_NUMBER.search(tail)
    return found[0] if found else ""


def _are_thousands(last_text: str, text: str, previous: Piece, piece: Piece) -> bool:
    """Whether twin elements each hold one group of a number's digits."""
    if len(text) != 3 or len(last_text) > 3 or not (text + last_text).isdecimal() or piece.new_line:
        return False
    one, other = previous.node, piece.node
    return one.getparent() is other.getparent() and one.tag == other.tag and marks_of(one) == marks_of(other)


def _ends_a_name(text: str) -> bool:
    """Whether the number at the end of a text is that of a model, as in "Tent A137" or "Garden Chair No. 2"."""
    head = text.rstrip().rstrip("0123456789")
    last_word = head.split()[-1] if head.strip() else ""
    if not last_word or is_sign(last_word) or is_sign(last_word[-1]) or label_before(head) or is_starting_price(head):
        return False
    is_labelled_code = len(text.rstrip()) - len(head) >= _CODE_DIGITS
    return head.rstrip("-")[-1:].isalpha() or is_labelled_code or sum(map(str.isalpha, head)) > _MAX_LABEL_LETTERS


def _are_cents(tail: str, text: str, previous: Piece, piece: Piece) -> bool:
    """Whether two digits in an element of their own are the cents of the whole number before them."""
    found = _CENTS.fullmatch(text)
    if not found or (found[2] and not is_sign(found[2])) or found[2] in NO_DECIMALS:
        return False
    before = tail[: len(tail) - len(_last_number(tail))].rstrip(SOFT + " ")
    if before[-1:] in ("₩", "₫") or previous.node is piece.node:
        return False
    marks = marks_of(piece.node)
    if _CENTS_MARK.search(marks):
        return True
    if _COUNT_MARK.search(marks) or piece.node.tag == "a":
        return False
    if piece.node.tag == "sup":
        return True
    if review_count_of(previous.text) is not None or _ends_a_name(previous.text):  # "Reviews: 619", then "40 €"
        return False
    parent = piece.node.getparent()
    close = parent is previous.node or parent is previous.node.getparent()
    return close and not piece.new_line and not (found[2] and is_sign(before[-1:]))
