"""An item's average rating, out of 5, and its number of reviews."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from extractor.reading.document import Document, Node
from extractor.reading.result import Evidence
from extractor.reading.text import Piece, fold, is_hidden, join, lines_of, marks_of, pieces_of, text_of
from extractor.reading.values.numbers import NUMBER, parse_integer, plain
from extractor.reading.values.phrases import Phrases, tokens_of
from extractor.reading.words.values import OUT_OF, RATING_WORDS, REVIEW_WORDS

MAX_TEXT = 120

_RATING_WORDS, _REVIEW_WORDS = Phrases({"rating": RATING_WORDS}), Phrases({"review": REVIEW_WORDS})
_VALUE = r"(?<![\d.,/])(\d{1,3}(?:[.,]\d{1,4})?)"
_SCALED = re.compile(
    rf"{_VALUE} ?(?:[^\W\d]{{1,9}} )?(?:{'|'.join(OUT_OF)}) ?(5|10|100)(?:[.,]0)?(?![\d/]|[.,]\d)", re.I
)
_SCALE_FIRST = re.compile(r"5 ?(?:つ星のうち|段階中|点満点中|점 만점에|üzerinden) ?(\d(?:[.,]\d\d?)?)")
_LONE = re.compile(r"(?<![\d.,])(\d(?:[.,]\d\d?)?)(?![\d.,%]|[ ']\d{3})")
_BY_STAR = re.compile(r"[★☆⭐]\ufe0f? ?(\d[.,]\d\d?)(?!\d)|(?<![\d.,])(\d(?:[.,]\d\d?)?) ?[★⭐]")
_GLYPHS = re.compile(r"(?<![★☆])(?=[★☆½]{5}(?![★☆]))(★+)(½?)")
_BRACKETED = re.compile(r"[(\[] ?(\d[\d.,' ]{0,10}[kK万]?)\+? ?[件条개건×x]? ?[)\]]")
_BEFORE_COUNT = re.compile(r"([1-5][.,]\d\d?)(?!\d)[ ·|]*(\(?\d.{0,30})")
_WHOLE = re.compile(r"\d{1,3}(?:[., ]?\d{3}){0,2}")
_POINTS = re.compile(r"([1-5]\.\d\d?) ?[分点점]")
_PERCENT = re.compile(r"(\d{2,3}) ?%")
_WIDTH = re.compile(r"(?<![\w-])width: ?(\d{1,3}(?:\.\d+)?)%")
_STYLE_VALUE = re.compile(r"--(?:rating|stars?|score): ?(\d(?:\.\d+)?)")
_IN_CLASS = re.compile(r" (?:stars?|rating|rated) (?:small |mini )?(?:([1-5])(?: ?([05]))?|(one|two|three|four|five)) ")
_NUMBER_WORDS = ("one", "two", "three", "four", "five")
_RATING_MARK = re.compile(
    r"rating|review|bewertung|sterne|hodnocen|valoraci|valutazion|avaliac"
    r"| (?:rated?|stars?|stelle|estrell?as|etoiles|sterren|gwiazdki|ocena|betyg|puan|avis|score|votes?) "
)
_COUNT_MARK = re.compile(r"count |total|num |number|amount|anzahl")
_HINT = re.compile(r"[\d★]")
_LABELS = frozenset({"aria-label", "title", "alt"})
_RATING_ATTRIBUTES = (
    "data-rating",
    "data-average-rating",
    "data-score",
    "data-stars",
    "data-star-rating",
    "data-rating-value",
    "data-rate",
    "rating",
)
_RATED = frozenset({"data-rating", "data-stars", "data-star-rating", "data-average-rating", "data-rating-value"})
_COUNT_ATTRIBUTES = ("data-review-count", "data-number-of-reviews", "data-reviews-count", "data-reviews", "data-count")


class Reviews:
    """What a part of a page says of its reviews. Both fields come from the same few elements, found once."""

    def __init__(self, nodes: Sequence[Node], document: Document, pieces: Sequence[Piece] | None = None) -> None:
        self._document = document
        self._marked: list[Node] = []
        self._texts: list[tuple[str, Node]] = []
        for root in nodes:
            for node in root.iter("*"):
                if not (names := node.keys()):
                    continue
                marked = is_rating_mark(marks_of(node)) or not _RATED.isdisjoint(names) or _is_meter(node)
                label = (
                    "" if _LABELS.isdisjoint(names) else node.get("aria-label") or node.get("title") or node.get("alt")
                )
                label = label if label and _HINT.search(label) else ""
                if (marked or label) and (node.tag in ("meta", "svg") or self._shown(node, root)):
                    self._marked += [node] if marked else []
                    self._texts += [(label, node)] if label and (marked or node.tag != "a" or len(label) < 40) else []
        for line in lines_of(pieces_of(nodes, document) if pieces is None else pieces):
            self._texts += [(piece.text, piece.node) for piece in line]
            if 1 < len(line) < 8:
                self._texts.append((" ".join(piece.text for piece in line), line[0].node))
                self._texts.append((join(line), line[0].node))
        self._texts = [(text, node) for text, node in self._texts if _HINT.search(text)]
        self._rating = next(self._ratings(), None)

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
        for read in (_stated_rating, _drawn_rating):
            for node in self._marked:
                if (found := read(node)) and 0 <= found[0] <= 5:
                    yield *found, node
        for text, node in self._texts:  # "4.6 (212)"
            pair = _BEFORE_COUNT.fullmatch(fold(plain(text[:MAX_TEXT])))
            if pair and _float(pair[1]) <= 5 and (_BRACKETED.fullmatch(pair[2]) or review_count_of(pair[2])):
                yield _float(pair[1]), text, node
        # Last, because rows of stars are rounded. Two rows are one drawn over the other, and say nothing.
        rows = [(row, node) for text, node in self._texts if "★" in text for row in _GLYPHS.finditer(text)]
        if (
            rows
            and all(len(_GLYPHS.findall(text)) < 2 for text, _ in self._texts)
            and not any("★★★★★★" in text for text, _ in self._texts)
        ):
            row, node = rows[0]
            yield len(row[1]) + len(row[2]) / 2, row[0], node

    def _counts(self) -> Iterator[tuple[int | None, str, Node]]:
        for text, node in self._texts:
            yield review_count_of(text), text, node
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
                found = (_BRACKETED.search if holder is node else _BRACKETED.match)(plain(text).strip())
                if found and holder is not None:
                    yield parse_integer(found[1]), found[0], holder
        if rating and (found := _BRACKETED.search(plain(rating[1]))):
            yield parse_integer(found[1]), found[0], rating[2]
        for (text, _), (number, node) in pairwise(self._texts if rating else ()):
            # A bare number that links to the reviews, straight after the stars.
            is_bare = rating and text == rating[1] and _WHOLE.fullmatch(number.strip())
            if is_bare and any(link.tag == "a" and _short_text(link) == fold(number) for link in _and_parent(node)):
                yield parse_integer(number), number, node


def find_rating(nodes: Sequence[Node], document: Document) -> tuple[float, Evidence] | None:
    return Reviews(nodes, document).rating()


def find_review_count(nodes: Sequence[Node], document: Document) -> tuple[int, Evidence] | None:
    return Reviews(nodes, document).count()


@lru_cache(maxsize=4096)
def is_rating_mark(marks: str) -> bool:
    return bool(_RATING_MARK.search(marks.replace("preview", "").replace("operating", "")))


@lru_cache(maxsize=4096)
def rating_of(text: str, known: bool = False) -> float | None:
    """The rating in a short text, out of 5. `known` says that the markup calls the text a rating."""
    if len(text := fold(plain(text))) > MAX_TEXT:
        return None
    if found := _SCALE_FIRST.search(text) or _POINTS.fullmatch(text):
        return _within(_float(found[1]), 5)
    if found := _SCALED.search(text):
        alone = not _BRACKETED.sub("", text.replace(found[0], "")).strip(" ★☆⭐") and not found[1].isdecimal()
        if known or alone or _RATING_WORDS.within(text) or _REVIEW_WORDS.within(text):
            return _within(_float(found[1]), int(found[2]))
    if ("★" in text or "⭐" in text) and (found := _BY_STAR.search(text)):
        return _within(_float(found[1] or found[2]), 5)
    if (found := _LONE.search(text)) and review_count_of(text) != _float(found[1]):
        tokens = tokens_of(text.rstrip("점点分"))
        words = sum(hit.end - hit.start for hit in (*_RATING_WORDS.find(tokens), *_REVIEW_WORDS.find(tokens)))
        if _RATING_WORDS.within(text) and len(tokens) - tokens.count("#") - words <= known:
            return _within(_float(found[1]), 5)
    return None


@lru_cache(maxsize=4096)
def review_count_of(text: str) -> int | None:
    """The number beside a word for reviews: "1,204 reviews", "Reviews (12)"."""
    if len(text := fold(plain(text))) > MAX_TEXT or not _REVIEW_WORDS.within(text):
        return None
    text = _SCALED.sub("", text)
    numbers = list(NUMBER.finditer(text))
    for number in reversed(numbers):
        rest = text[number.end() :]
        hits = _REVIEW_WORDS.find(tokens_of(re.sub(r"^(?:[kK万]\b)?\+?", "", rest)))
        if hits and not hits[0].start:
            return parse_integer(text[number.start() :])
    if len(numbers) == 1 and _REVIEW_WORDS.whole(text.rstrip("件条개) ")) and not _RATING_WORDS.within(text):
        return parse_integer(text)
    return _count_after_label(text, numbers[-1]) if numbers else None


def _count_after_label(text: str, number: re.Match[str]) -> int | None:
    """The number that ends "4.5, reviews: 12". After a word that may also mean the rating, it could be that."""
    tokens = tokens_of(text[: number.start()])
    hits = _REVIEW_WORDS.find(tokens)
    if not hits or hits[-1].end != len(tokens) or text[number.end() :].strip("件条개건) "):
        return None
    is_label = not hits[-1].start or tokens[hits[-1].start - 1] == "#" or text[: number.start()].endswith(": ")
    return parse_integer(number[0]) if is_label and not _RATING_WORDS.find(tokens[hits[-1].start :]) else None


def _is_meter(node: Node) -> bool:
    return node.tag == "meter" and node.get("max") == "5"


def _and_parent(node: Node) -> tuple[Node, ...]:
    return (node,) if (parent := node.getparent()) is None else (node, parent)


def _short_text(node: Node) -> str:
    return text_of(node)[:MAX_TEXT] if len(node) < 12 else ""


def _float(text: str) -> float:
    return float(text.replace(",", "."))


def _within(value: float, scale: int) -> float | None:
    return value * 5 / scale if value <= scale else None


def _stated_rating(node: Node) -> tuple[float, str] | None:
    """A rating given as a bare number, in an attribute or as an element's whole text."""
    marks = marks_of(node)
    stated = next(filter(None, map(node.get, _RATING_ATTRIBUTES)), node.get("value", "") if _is_meter(node) else "")
    if not stated and " rating value " in marks:
        stated = node.get("content") or _short_text(node)
    if not stated and (found := _STYLE_VALUE.search(node.get("style", ""))):
        stated = found[1]
    if re.fullmatch(r"\d(?:[.,]\d{1,16})?", stated):
        return _float(stated), stated
    text = _short_text(node)
    if not _COUNT_MARK.search(marks) and (found := re.match(r"[★☆ ]*\(?(\d[.,]\d\d?)(?![\d.,kK])", text)):
        return _float(found[1]), found[1]
    return (float(text), text) if re.fullmatch("[1-5]", text) and not re.search("review|count|vote", marks) else None


def _drawn_rating(node: Node) -> tuple[float, str] | None:
    """A rating shown as a bar's width, a class such as "stars-45", or a row of full and empty stars."""
    for bar in (node, *node[:2]):
        if found := _WIDTH.search(bar.get("style", "")):
            return float(found[1]) / 20, found[0]
    if (found := _PERCENT.match(_short_text(node))) and re.search("rating|hodnocen", marks_of(node)):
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
        value = _NUMBER_WORDS.index(found[3]) + 1 if found[3] else float(f"{found[1]}.{found[2] or 0}")
        return value, found[0].strip()
    return None
