"""An item's average rating, out of 5, and its number of reviews."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from extractor.dom.document import Document, Node
from extractor.dom.text import Piece, fold, is_hidden, join, lines_of, marks_of, pieces_of, text_of
from extractor.dom.tree import lineage
from extractor.extractors.result import Evidence
from extractor.locales.lists import phrases, word_set
from extractor.values.numbers import parse_integer, plain
from extractor.values.rating_text import (
    AVERAGE,
    BRACKETED,
    HINT,
    MAX_TEXT,
    PERCENT,
    WHOLE,
    as_float,
    clauses_of,
    rating_of,
    review_count_of,
    summary_of,
)

_GLYPHS = re.compile(r"(?<![★☆])(?=[★☆½]{5}(?![★☆]))(★+)(½?)")
_BEFORE_COUNT = re.compile(r"([1-5][.,]\d\d?)(?!\d)[ ·•|,–—-]*(\(?\d.{0,30})")
_WIDTH = re.compile(r"(?<![\w-])width: ?(\d{1,3}(?:\.\d+)?)%")
_STYLE_VALUE = re.compile(r"--(?:rating|stars?|score): ?(\d(?:\.\d+)?)")
_IN_CLASS = re.compile(
    r" (?:stars?|rating|rated) (?:small |mini )?"
    # "star-32" and "stars-16" are the sizes of icons, and "rating--13MVQ" is generated.
    r"(?:(?!1[2468] |24 )([1-5])( \d|[05]|(?<!star \d)\d(?= *$))?|(one|two|three|four|five)) "
)
_NUMBER_WORDS = ("one", "two", "three", "four", "five")
_RATING_MARK = re.compile(
    r"rating|review|bewertung|sterne|hodnocen|valoraci|valutazion|avaliac"
    r"| (?:rated?|stars?|stelle|estrell?as|etoiles|sterren|gwiazdki|ocena|betyg|puan|avis|score|votes?) "
)
_COUNT_MARK = re.compile(r"count |total|num |number|amount|anzahl")
_LABELS = frozenset({"aria-label", "title", "alt"})
_RATING_ATTRIBUTES = phrases("""
    data-rating | data-average-rating | data-score | data-stars | data-star-rating | data-rating-value | data-rate
    rating
""")
_COUNT_ATTRIBUTES = phrases("""
    data-review-count | data-number-of-reviews | data-reviews-count | data-reviews | data-votes | data-count
""")
_RATED = word_set("""
    data-votes data-review-count data-rating data-stars data-star-rating data-average-rating data-rating-value
""")


class Reviews:
    """What a part of a page says of its reviews. Both fields come from the same few elements, found once."""

    def __init__(self, nodes: Sequence[Node], document: Document, pieces: Sequence[Piece] | None = None) -> None:
        self._document = document
        self._marked: list[Node] = []
        self._texts: list[tuple[str, Node]] = []
        for root in nodes:
            self._read_attributes(root)
        for line in lines_of(pieces_of(nodes, document) if pieces is None else pieces):
            hinted = [(piece.text, piece.node) for piece in line if HINT.search(piece.text)]
            self._texts += hinted
            if hinted and 1 < len(line) < 8:
                self._texts += [(" ".join(piece.text for piece in line), line[0].node), (join(line), line[0].node)]
        self._clauses = [(clause, node) for text, node in self._texts for clause in clauses_of(text)]
        self._rating = next(self._ratings(), None)

    def _read_attributes(self, root: Node) -> None:
        """Note the elements that are marked as being about reviews, and the labels that may say something of them."""
        for node in root.iter("*"):
            is_title = node.tag == "title" and HINT.search(node.text or "")
            if is_title and (icon := node.getparent()) is not None and icon.tag == "svg":
                self._texts.append((node.text or "", icon))
            if not (names := node.keys()):
                continue
            marked = _is_rating_mark(marks_of(node)) or not _RATED.isdisjoint(names) or _is_meter(node)
            marked = marked or ("style" in names and bool(_STYLE_VALUE.search(node.get("style", ""))))
            label = "" if _LABELS.isdisjoint(names) else node.get("aria-label") or node.get("title") or node.get("alt")
            label = label if label and HINT.search(label) else ""
            if (marked or label) and (node.tag in ("meta", "svg") or self._shown(node, root)):
                self._marked += [node] if marked else []
                self._texts += [(label, node)] if label and (marked or node.tag != "a" or len(label) < 40) else []

    def rating(self) -> tuple[float, Evidence] | None:
        found = self._rating
        # Shops draw no stars as a rating of zero.
        return (round(found[0], 2), Evidence("page", fold(found[1]), found[2])) if found and found[0] else None

    def count(self) -> tuple[int, Evidence] | None:
        found = next(((count, raw, node) for count, raw, node in self._counts() if count is not None), None)
        return (found[0], Evidence("page", fold(found[1]), found[2])) if found else None

    def _shown(self, node: Node, root: Node) -> bool:
        return not is_hidden(node, self._document) or is_hidden(root, self._document)

    def _ratings(self) -> Iterator[tuple[float, str, Node]]:
        for text, node in self._texts:
            if (value := rating_of(text, node in self._marked)) is not None:
                yield value, text, node
        for text, node in self._clauses:
            if (value := rating_of(text)) is not None:
                yield value, text, node
        for text, node in self._texts:
            if summary := summary_of(text):
                yield summary[0], text, node
        for read in (_stated_rating, _drawn_rating):
            for node in self._marked:
                if (found := read(node)) and 0 <= found[0] <= 5:
                    yield *found, node
        for text, node in self._texts:  # "4.6 (212)"
            pair = _BEFORE_COUNT.fullmatch(fold(plain(text[:MAX_TEXT])))
            if pair and as_float(pair[1]) <= 5 and (BRACKETED.fullmatch(pair[2]) or review_count_of(pair[2])):
                yield as_float(pair[1]), text, node
        # Last, because rows of stars are rounded. Two rows are one drawn over the other, and say nothing.
        rows = [(row, node) for text, node in self._texts if "★" in text for row in _GLYPHS.finditer(text)]
        if rows and not any(len(_GLYPHS.findall(text)) > 1 or "★★★★★★" in text for text, _ in self._texts):
            row, node = rows[0]
            yield len(row[1]) + len(row[2]) / 2, row[0], node

    def _counts(self) -> Iterator[tuple[int | None, str, Node]]:
        for text, node in (*self._texts, *self._clauses):
            yield review_count_of(text), text, node
        for text, node in self._texts:
            if summary := summary_of(text):
                yield summary[1], text, node
            elif self._rating and text.startswith(self._rating[1]) and (found := BRACKETED.search(plain(text))):
                yield parse_integer(found[1]), found[0], node
        for node in self._marked:
            marks = marks_of(node)
            stated = next(filter(None, map(node.get, _COUNT_ATTRIBUTES)), None)
            text = stated or node.get("content") or _short_text(node)
            if stated or (_COUNT_MARK.search(marks) and re.fullmatch(r"\W?[\d.,' ]+[kK件]?\W?", plain(text))):
                yield parse_integer(text), text, node
        rating = self._rating
        for node in [*self._marked, *([rating[2]] if rating else [])]:
            following = node.getnext()
            for text, holder in (
                (_short_text(node), node),
                (node.tail or "", node.getparent()),
                ("" if following is None else _short_text(following), following),
            ):
                found = (BRACKETED.search if holder is node else BRACKETED.match)(plain(text).strip())
                if found and holder is not None:
                    yield parse_integer(found[1]), found[0], holder
        if rating and (found := BRACKETED.search(plain(rating[1]))):
            yield parse_integer(found[1]), found[0], rating[2]
        for (text, _), (number, node) in pairwise(self._texts if rating else ()):
            # A bare number that links to the reviews, straight after the stars.
            is_bare = rating and text == rating[1] and WHOLE.fullmatch(number.strip())
            if is_bare and any(link.tag == "a" and _short_text(link) == fold(number) for link in lineage(node, 2)):
                yield parse_integer(number), number, node


def find_rating(nodes: Sequence[Node], document: Document) -> tuple[float, Evidence] | None:
    return Reviews(nodes, document).rating()


def find_review_count(nodes: Sequence[Node], document: Document) -> tuple[int, Evidence] | None:
    return Reviews(nodes, document).count()


@lru_cache(maxsize=4096)
def _is_rating_mark(marks: str) -> bool:
    return bool(_RATING_MARK.search(marks.replace("preview", "").replace("operating", "")))


def _is_meter(node: Node) -> bool:
    return node.tag in ("meter", "progress") and node.get("max") == "5"


def _short_text(node: Node) -> str:
    return text_of(node)[:MAX_TEXT] if len(node) < 12 else ""


def _stated_rating(node: Node) -> tuple[float, str] | None:
    """A rating given as a bare number, in an attribute or as an element's whole text."""
    marks = marks_of(node)
    stated = next(filter(None, map(node.get, _RATING_ATTRIBUTES)), node.get("value", "") if _is_meter(node) else "")
    if not stated and " rating value " in marks:
        stated = node.get("content") or _short_text(node)
    if not stated and (found := _STYLE_VALUE.search(node.get("style", ""))):
        stated = found[1]
    if re.fullmatch(r"\d(?:[.,]\d{1,16})?", stated):
        return as_float(stated), stated
    if node.tag in ("meter", "progress") and node.get("max") in ("10", "100"):
        is_number = re.fullmatch(r"\d{1,3}(?:\.\d{1,4})?", value := node.get("value", ""))
        return (float(value) * 5 / int(node.get("max", "")), value) if is_number else None
    if " star " in marks and not len(node) and not node.text and AVERAGE.fullmatch(tail := (node.tail or "").strip()):
        return as_float(tail), tail
    text = _short_text(node)
    if not _COUNT_MARK.search(marks) and (found := re.match(r"[★☆ ]*\(?(\d[.,]\d\d?)(?![\d.,kK])", text)):
        return as_float(found[1]), found[1]
    return (float(text), text) if re.fullmatch("[1-5]", text) and not re.search("review|count|vote", marks) else None


def _drawn_rating(node: Node) -> tuple[float, str] | None:
    """A rating shown as a bar's width, a class such as "stars-45", or a row of full and empty stars."""
    for bar in (node, *node[:2], *(inner for child in node[:1] for inner in child[:2])):
        if found := _WIDTH.search(bar.get("style", "")):
            return float(found[1]) / 20, found[0]
    if (found := PERCENT.match(_short_text(node))) and re.search("rating|hodnocen", marks_of(node)):
        return float(found[1]) / 20, found[0]
    stars = [marks_of(child) for child in node] if len(node) == 5 else []
    if len(set(stars)) > 1 and not any(map(_IN_CLASS.search, stars)):
        half = sum(" half " in star for star in stars)
        full = sum(
            bool(re.search(" (?:full|filled|fill|active|on|checked|fas) ", s)) and "half" not in s for s in stars
        )
        empty = sum(bool(re.search(" (?:empty|off|o|outline|far|inactive) ", s)) and "half" not in s for s in stars)
        if full or empty:
            return (full or 5 - empty - half) + half / 2, "|".join(star.strip() for star in stars)
    sibling = node.getnext() if node.getprevious() is None else node.getprevious()
    in_row = sibling is not None and _IN_CLASS.search(marks_of(sibling))
    if not in_row and (found := _IN_CLASS.search(marks_of(node))):
        value = _NUMBER_WORDS.index(found[3]) + 1 if found[3] else float(f"{found[1]}.{int(found[2] or 0)}")
        return value, found[0].strip()
    return None
