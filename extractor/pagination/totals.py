"""The number of results that a page states for its main list. A wrong total would mark a good crawl partial."""

from __future__ import annotations

import re
from collections.abc import Iterator

from extractor.dom.document import Document, Node
from extractor.dom.regions import heading_of
from extractor.dom.text import BLOCK_TAGS, is_hidden, text_of
from extractor.dom.tree import holds, is_inside, is_larger, lineage
from extractor.extractors.result import Reading
from extractor.locales import totals as words
from extractor.pagination import marks
from extractor.pagination.pagers import position_in

_MAX_LINE = 140
_NUMBER = r"\d{1,3}(?:[,.' \u00a0\u202f]\d{3}){1,2}(?!\d)|\d{1,12}"
_TOKEN = re.compile(rf"{_NUMBER}|[^\W\d_]+|[/+%$€£¥>~]")
_UNIT = f"[{''.join(words.CJK_UNITS)}]"
_CJK_OUT_OF = re.compile(rf"({_NUMBER}) ?{_UNIT} ?[中중]")
_CJK_COUNT = re.compile(rf"(?<![-~～〜–\d,])(?<![-~～〜–] )({_NUMBER}) ?{_UNIT}")
_IN_HEADING = re.compile(rf"\(({_NUMBER})\)$")
_AT_LEAST = re.compile(rf"({_NUMBER})\+")
_YEARS = range(1900, 2100)
_DIGIT = re.compile(r"\d")
_SENTENCES = re.compile(r"[|•·()]|[.,] (?=\D)")
_ELSEWHERE_TAGS = frozenset({"a", "button", "label", "select", "aside", "footer", "dialog"})
_ELSEWHERE_NAME = re.compile(r"cart|basket|warenkorb|panier|wishlist|compare|review|comment|carousel|slider", re.I)


def stated_total(document: Document, reading: Reading) -> int | None:
    """The total in "120 results" or "Showing 1-24 of 120"; None if there is none, or more than one."""
    shown = reading.count
    if reading.kind not in ("listing", "index"):
        return None
    ranges: set[int] = set()
    counts: set[int] = set()
    for node, sentence in _sentences(document, reading):
        total, is_range = _total_in(sentence)
        if total is not None and _speaks_of_main_list(node, document, is_range=is_range):
            (ranges if is_range else counts).add(total)
    # A bare count that equals the page's size may be the page's size.
    totals = ranges or (counts - {shown} or counts)
    total = totals.pop() if len(totals) == 1 else None
    return total if total is not None and total >= shown else None


def least_total(document: Document, reading: Reading) -> int | None:
    """For a page without a pager: a larger count that is stated loosely, as in "Kettles (120)" or "100+ results"."""
    counts = [found[1] for found in [_IN_HEADING.search(document.memo(heading_of))] if found]
    for node, sentence in _sentences(document, reading) if "+" in document.html else ():
        is_more = (found := _AT_LEAST.search(sentence)) and _total_in(sentence.replace("+", " "))[0]
        counts += [found[1]] if found and is_more and _speaks_of_main_list(node, document, is_range=False) else []
    return next((count for count in map(_integer, counts) if count > reading.count and count not in _YEARS), None)


def stated_rest(document: Document, reading: Reading) -> str | None:
    """A line such as "Page 2 of 9" or "25-48 of 120", which says that the list goes on after this page."""
    for node, sentence in _sentences(document, reading):
        total, is_range = _total_in(sentence)
        numbers = [_integer(token) for token in _TOKEN.findall(sentence) if token[0].isdecimal()]
        shown = sorted(numbers)[1] if total and is_range and len(numbers) == 3 else None
        position = (shown, total) if shown and total else position_in(sentence, worded=True)
        if position and position[0] < position[1] and _speaks_of_main_list(node, document, is_range=True):
            return sentence.strip()
    return None


def _sentences(document: Document, reading: Reading) -> Iterator[tuple[Node, str]]:
    """Those of each short text with a number outside the records, together with the inline elements around it."""
    records = {node for record in reading.records for node in record.nodes}
    seen: set[Node] = set()
    pending = list(document.root.findall("body"))
    while pending:
        node = pending.pop()
        if node in records or node.tag in _ELSEWHERE_TAGS or node.tag in ("script", "style", "svg", "template"):
            continue
        children = list(node)
        pending += children
        if any(text and _DIGIT.search(text, 0, 400) for text in (node.text, *(child.tail for child in children))):
            holder = _whole_line(node)
            if holder is not None and holder not in seen:
                seen.add(holder)
                if len(line := text_of(holder)) <= _MAX_LINE:
                    yield from ((holder, sentence) for sentence in _SENTENCES.split(line.lower()))


def _whole_line(node: Node) -> Node | None:
    """Climb from a number in a <b> or <span> of its own to the element that also has the words."""
    for holder in lineage(node, 3):
        if is_larger(holder, 16):
            return None
        if holder.tag in BLOCK_TAGS or any(map(str.isalpha, text_of(holder))):
            return holder
    return None


def _total_in(sentence: str) -> tuple[int | None, bool]:
    """The total, and whether it came with the part that is shown ("1-24 of 120")."""
    if any(unit in sentence for unit in words.CJK_UNITS):
        return _cjk_total(sentence)
    tokens = _without_subject(_TOKEN.findall(sentence))
    numbers = [(place, _integer(token)) for place, token in enumerate(tokens) if token[0].isdecimal()]
    said = {token for token in tokens if not token[0].isdecimal()}
    if not 1 <= len(numbers) <= 3 or said - words.RESULTS - words.AROUND - words.OF:
        return None, False
    place, total = numbers[-1]
    if len(numbers) == 1:
        is_page_size = bool(said & words.SHOWING) and "all" not in said
        return (total if said & words.RESULTS and not is_page_size and "/" not in said else None), False
    values = [value for _, value in numbers]
    if len(values) == 3 and tokens[numbers[0][0] + 1] in words.RESULTS and values[1] <= values[2] <= values[0]:
        return values[0], True  # "150 results, showing 1 to 6"
    is_out_of = not words.OF.isdisjoint(tokens[numbers[-2][0] : place])
    is_about_items = len(numbers) == 3 or bool(said & (words.RESULTS | words.SHOWING))
    is_fraction = "/" in said and not said & words.RESULTS  # or a date
    return (total if is_out_of and is_about_items and not is_fraction and values == sorted(values) else None), True


def _without_subject(tokens: list[str]) -> list[str]:
    """ "120 results for pot 2" without the search, which could be any words. "24 items per page" stays whole."""
    for place, token in enumerate(tokens):
        if token in words.FOR and not words.RESULTS.isdisjoint(tokens[:place]):
            return tokens[:place] if words.NOT_SUBJECTS.isdisjoint(tokens[place:]) else tokens
    return tokens


def _cjk_total(sentence: str) -> tuple[int | None, bool]:
    if any(word in sentence for word in words.CJK_NOT_A_TOTAL):
        return None, False
    if found := _CJK_OUT_OF.search(sentence):
        return _integer(found[1]), True
    counts = _CJK_COUNT.findall(sentence)
    is_total = len(counts) == 1 and any(word in sentence for word in words.CJK_TOTAL)
    return (_integer(counts[0]) if is_total else None), False


def _integer(text: str) -> int:
    return int("".join(filter(str.isdecimal, text)))


def _speaks_of_main_list(node: Node, document: Document, *, is_range: bool) -> bool:
    near = [one for one in lineage(node, 5) if one.tag not in ("body", "html", "main")]
    if is_hidden(node, document) or any(_ELSEWHERE_NAME.search(f"{one.get('class')} {one.get('id')}") for one in near):
        return False
    if is_range:
        return True
    in_header = any(not holds(one, "h1") for one in node.iterancestors("header")) and not is_inside(node, "main")
    return not in_header and not (marks.surroundings(node, 2) & marks.ASIDE and any(one.tag == "li" for one in near))
