"""What to show the model of a page: the records of its list, or its main block."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile
from statistics import median_low

from extractor.dom.document import Document, Node
from extractor.dom.lines import Line, value_lines
from extractor.dom.regions import ADD_ONS, BOILERPLATE, HEADER, RELATED, heads_content, parts_in, titles_of
from extractor.dom.text import text_of, words_of
from extractor.dom.tree import lineage, with_ancestors
from extractor.llm.view import View
from extractor.locales.matching import says
from extractor.locales.products import OTHER_PRODUCTS
from extractor.records import find_record_groups
from extractor.schemas import FieldSpec

Group = list[list[Node]]

MIN_LIST_SHARE = 0.3
"""Of the main block's text, for a group of records to be what the page is about."""
MAX_SHELL_TEXT = 80

_SUBHEADINGS = ("h2", "h3", "h4", "h5")
_CARD_DEPTH = 5
_MIN_CARDS = 3
_MAX_CARD_TEXT = 500
_MAX_GROUPS = 4
_FEW_RECORDS = 3
_LOPSIDED = 4
_MAX_INTRODUCTION = 400
_MENU_LINES = 10
_SHORT_LINE = 160
_LINES_BEFORE_TITLE, _LINES_AFTER_TITLE, _LINES_AFTER_LABEL = 2, 20, 2


def layout_of(document: Document) -> Layout:
    """Worked out once for a page."""
    return document.memo(Layout)


@dataclass
class Layout:
    """The main block of a page and the groups of records in it."""

    document: Document

    @cached_property
    def main(self) -> Node:
        root = self.document.root
        mains = [node for node in root.iter("main", "div") if "main" in (node.tag, node.get("role"))]
        titles = titles_of(self.document)
        if len(mains) == 1 and (not titles or mains[0] in titles[0].iterancestors()):
            return mains[0]
        return next(root.iter("body"), root)

    @cached_property
    def lines(self) -> list[Line]:
        """The main block's lines, without the site's frame."""
        return _without(self._frame, value_lines([self.main], self.document))

    @cached_property
    def groups(self) -> list[Group]:
        """Groups of repeated records, best first."""
        return find_record_groups(self.document)[:_MAX_GROUPS]

    @cached_property
    def lists(self) -> list[Group]:
        """The groups that could be what the page is about. A page with none is about one thing, or nothing."""
        return [group for group in self.groups if self._is_subject(group)]

    def prepare(self) -> None:
        """Do now the work that grows with the page."""
        _ = self.lists, self.lines

    def is_aside(self, group: Group) -> bool:
        """Whether records are an addition to a page about something else."""
        before, inside = self._around(group)
        if not inside or _follows_an_item(before):
            return True
        return _length(self.lines) - _length(inside) > _MAX_INTRODUCTION and not self._is_large(group, inside)

    @property
    def is_shell(self) -> bool:
        """Next to no text: a page that waits for its scripts."""
        return not self.lists and _length(self.lines) < MAX_SHELL_TEXT and self.has_script

    def main_view(self, fields: Sequence[FieldSpec]) -> View:
        """The page's own item: the main block without menus and without cards that lead to other items."""
        lines = value_lines([self.main], self.document, [spec.key for spec in fields])
        lines = _without({*self._frame, *_other_items(self.main)}, lines)
        return View(self.document, [self.main], _without_menus(lines))

    def most_promising_first(self, view: View, fields: Sequence[FieldSpec]) -> View:
        """For a main block that takes several questions: what stands near the title or a field's name goes first."""
        lines = view.lines
        title = self._title_index(lines)
        near = set(range(title - _LINES_BEFORE_TITLE, title + _LINES_AFTER_TITLE))
        names = {word[:5] for spec in fields for word in words_of(spec.key) if len(word) > 2}
        for index, line in enumerate(lines):
            lead = words_of(f"{line.hint} {line.text.partition(':')[0]}")
            if len(lead) <= 3 and names & {word[:5] for word in lead}:
                near.update(range(index, index + 1 + _LINES_AFTER_LABEL))
        order = sorted(range(len(lines)), key=lambda index: (index not in near, index not in near and index < title))
        return View(self.document, view.nodes, [lines[index] for index in order])

    @property
    def has_script(self) -> bool:
        return next(self.document.root.iter("script"), None) is not None

    def _title_index(self, lines: Sequence[Line]) -> int:
        """The line that the window's title repeats, else the first main heading."""
        title = " ".join(words_of(self.document.root.findtext("head/title") or ""))

        def merit(index: int) -> tuple[int, ...]:
            line = lines[index]
            repeated = len(line.text) if (words := " ".join(words_of(line.text))) and words in title else 0
            is_h1 = any(node.tag == "h1" for node in lineage(line.nodes[0], 3))
            return is_h1 and bool(repeated), line.is_heading and bool(repeated), is_h1, repeated, -index

        return max(range(len(lines)), key=merit, default=0)

    @cached_property
    def _frame(self) -> set[Node]:
        """Menus, banners and recommendations. A block with the main heading or most of the text is never one."""
        titled, half = with_ancestors(titles_of(self.document)), len(text_of(self.main)) / 2

        def is_content(node: Node, region: int) -> bool:
            is_named = node.tag not in ("nav", "footer", "select", "dialog") and not node.get("role")
            is_own_header = region == HEADER and heads_content(node, region)
            return node in titled or is_own_header or (is_named and len(text_of(node)) >= half)

        return {node for node, _ in parts_in(self.main, BOILERPLATE | RELATED | ADD_ONS, is_content)}

    def _is_subject(self, group: Group) -> bool:
        before, inside = self._around(group)
        if not inside or not self._is_large(group, inside) or self._are_sections(group):
            return False
        return not (_are_facts(group, inside) or _are_paragraphs(group) or _follows_an_item(before))

    def _are_sections(self, group: Group) -> bool:
        """The parts of one page: one has its only main heading, or most of the text."""
        headings = list(self.main.iter("h1"))
        around = set(headings[0].iterancestors()) if len(headings) == 1 else set()
        sizes = [sum(len(text_of(node)) for node in record) for record in group]
        is_lopsided = max(sizes) > max(_LOPSIDED * median_low(sizes), _MAX_INTRODUCTION) and 2 * max(sizes) > sum(sizes)
        return is_lopsided or any(not around.isdisjoint(record) for record in group)

    def _around(self, group: Group) -> tuple[list[Line], list[Line]]:
        """The lines before a group, and those inside it."""
        roots = {node for record in group for node in record}
        inside = [index for index, line in enumerate(self.lines) if _is_within(line, roots)]
        return self.lines[: min(inside, default=0)], [self.lines[index] for index in inside]

    def _is_large(self, group: Group, inside: Sequence[Line]) -> bool:
        """Many full records count beside more other text than a few thin ones do."""
        share = _length(inside) / _length(self.lines)
        is_full = len(inside) >= 3 * len(group)
        return share * (max(len(group) / _FEW_RECORDS, 1) if is_full else 1) >= MIN_LIST_SHARE


def _other_items(main: Node) -> Iterator[Node]:
    """Rows of like cards whose title or picture leads to another page, and what a "related" heading introduces."""
    for heading in main.iter(*_SUBHEADINGS):
        if says(text_of(heading), OTHER_PRODUCTS):
            yield heading
            yield from _section(heading)
    titles = [node for node in main.iter("img", *_SUBHEADINGS) if _is_link(node)]
    holders = {above for node in titles for above in lineage(node, _CARD_DEPTH)}
    holders -= {above for heading in main.iter("h1") for above in heading.iterancestors()}
    alike = Counter((node.getparent(), node.tag, node.get("class")) for node in holders)
    cards = (node for node in holders if alike[node.getparent(), node.tag, node.get("class")] >= _MIN_CARDS)
    yield from (node for node in cards if len(text_of(node)) <= _MAX_CARD_TEXT)


def _length(lines: Sequence[Line]) -> int:
    return sum(len(line.text) for line in lines)


def _section(heading: Node) -> Iterator[Node]:
    return takewhile(lambda node: node.tag != heading.tag, heading.itersiblings())


def _is_link(node: Node) -> bool:
    links = [*node.iter("a"), *(above for above in lineage(node, 3) if above.tag == "a")]
    return any(not link.get("href", "#").startswith(("#", "javascript:")) for link in links)


def _is_within(line: Line, roots: set[Node]) -> bool:
    return bool(roots) and (line.nodes[0] in roots or not roots.isdisjoint(line.nodes[0].iterancestors()))


def _without(roots: set[Node], lines: list[Line]) -> list[Line]:
    return [line for line in lines if not _is_within(line, roots)]


def _without_menus(lines: list[Line]) -> list[Line]:
    """A long run of lines that are links and nothing else is a menu, unless a label introduces it."""
    kept: list[Line] = []
    for are_links, group in groupby(lines, _is_only_links):
        run = list(group)
        if not are_links or len(run) < _MENU_LINES or (kept and kept[-1].is_label):
            kept += run
    return kept


def _is_only_links(line: Line) -> bool:
    return not line.is_heading and all(any(up.tag == "a" for up in lineage(node, 3)) for node in line.nodes)


def _are_facts(group: Group, lines: Sequence[Line]) -> bool:
    """Rows of a name and a value describe one thing. In a list of things, the values have one form."""
    if len(lines) != 2 * len(group) or any(line.is_heading for line in lines):
        return False
    names, values = lines[::2], lines[1::2]
    if len({line.text for line in names}) < len(names):
        return False
    return all(line.is_label for line in names) or len({any(map(str.isdigit, line.text)) for line in values}) > 1


def _are_paragraphs(group: Group) -> bool:
    return all(len(record) == 1 and record[0].tag == "p" and not len(record[0]) for record in group)


def _follows_an_item(before: Sequence[Line]) -> bool:
    """A list under its own heading, after a title with facts of its own, is an addition to a detail page."""
    headings = [index for index, line in enumerate(before) if line.is_heading]
    if not headings or headings[-1] < len(before) - 3:
        return False
    if says(before[headings[-1]].text, OTHER_PRODUCTS):
        return True
    between = [line for line in before[headings[0] + 1 : headings[-1]] if not line.is_heading]
    facts = [line for line in between if len(line.text) < _SHORT_LINE and not _in_control(line)]
    return sum(line.is_label or any(map(str.isdigit, line.text)) for line in facts) >= 2


def _in_control(line: Line) -> bool:
    """Filters have counts and labels too."""
    return any(node.tag in ("a", "label", "button", "form", "aside") for node in lineage(line.nodes[0], 6))
