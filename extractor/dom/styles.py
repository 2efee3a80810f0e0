"""The two things that a page's own <style> says about its values: what is hidden, and what is struck through."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import count, islice, product
from typing import Any, NamedTuple

from extractor.dom.document import Document, Node, per_page
from extractor.dom.tree import is_inside

HIDDEN, STRUCK = 1, 2
DESKTOP_WIDTH = 1280
_MAX_CACHED_SHEET = 2_000_000
# Bounds on the work for one element, whatever the size of the sheet and the depth of the page.
MAX_RULES_PER_KEY = 40
MAX_ANCESTORS = 26

# Shopify themes write every state of a price and let a linked sheet, which we never fetch, show one.
_PLATFORM_CSS = """
.price__badge--sold-out, .price__badge-sold-out {display:none}
.price--sold-out .price__badge--sold-out, .price--sold-out .price__badge-sold-out {display:block}
"""
# Only the themes that call their amounts "price-item". In others, "price__sale" is written only to be shown.
_SALE_BLOCK_CSS = ".price .price__sale {display:none} .price.price--on-sale .price__sale {display:block}"

_DISPLAY = re.compile(r"display(?<![\w-]display)\s*:\s*([a-z-]+)")
_VISIBILITY = re.compile(r"visibility(?<![\w-]visibility)\s*:\s*([a-z]+)")
_DECORATION = re.compile(r"text-decoration(?:-line)?\s*:([^;]*)")
_PLAIN_SELECTOR = re.compile(r"[\w.#>\s-]{1,200}")
_DATA_TEST = re.compile(r"""\[((?:data-|_ngcontent-)[\w-]{1,40})(?:=["']?([\w-]{1,40})["']?)?\]""")
# Angular repeats its mark of a component on each part of a selector, and the last one is enough.
_OUTER_SCOPE = re.compile(r"\[_ng(?:content|host)-[\w-]{1,40}\](?=[\s>])")
_SIMPLE = re.compile(r"[.#]?[\w-]+")
_WIDTH = re.compile(r"(min|max)-width\s*:\s*(\d{1,5})(?:\.\d+)?(px|r?em)")


class _Rule(NamedTuple):
    rank: tuple[bool, int, int, int]
    selector: str
    bit: int
    value: bool
    test: tuple[str, str | None] | None
    """A data attribute that the element itself must have, and its value if that matters."""

    def passes(self, node: Node) -> bool:
        if self.test is None:
            return True
        name, wanted = self.test
        return (value := node.get(name)) is not None and wanted in (None, value)


class Sheet:
    """Rules that select by tags, classes, ids and a data attribute. A rule's key is the last name in its selector."""

    def __init__(self, css: str) -> None:
        self._rules: dict[tuple[int, str], list[_Rule]] = {}
        self.keys: set[str] = set()
        """Those of the rules that hide or strike through. An element with none of them is plain."""
        self.attributes: set[str] = set()
        """The attributes by which a rule selects on their own."""
        self._order = count()
        for selectors, block in _blocks(css):
            for (bit, value), selector in product(declared(block[:2000]), selectors.split(",")):
                self._add(selector.strip(), bit, value, "!important" in block)
        self._classes = {key[1:] for key in self.keys if key[0] == "."}

    def _add(self, selector: str, bit: int, value: bool, important: bool) -> None:
        selector, test = _without_test(selector)
        if not _PLAIN_SELECTOR.fullmatch(selector) or not (parts := selector.replace(">", " ").split()):
            return
        # Most rules are for other pages of the site, so a rule is taken apart only when an element has its key.
        key = parts[-1][max(parts[-1].rfind("."), parts[-1].rfind("#"), 0) :]
        if test and key == test[0]:
            self.attributes.add(key)
        if len(rules := self._rules.setdefault((bit, key), [])) < MAX_RULES_PER_KEY:
            rank = (important, selector.count("#"), selector.count(".") + bool(test), next(self._order))
            rules.append(_Rule(rank, selector, bit, value, test))
            if value:
                self.keys.add(key)

    def rules_for(self, tag: str, classes: str, *others: str) -> list[tuple[_Rule, tuple[frozenset[str], ...]]]:
        """Those whose last compound fits an element, weakest first, each with its other compounds."""
        if self.keys.isdisjoint((tag, *others)) and self._classes.isdisjoint(classes.split()):
            return []
        names = _tag_and_classes(tag, classes).union(others)
        rules = sorted(rule for key in product((HIDDEN, STRUCK), names) for rule in self._rules.get(key, ()))
        return [(rule, steps[1:]) for rule in rules if (steps := _steps(rule.selector)) and steps[0] <= names]


class Styles:
    """The cascade of one page."""

    def __init__(self, sheet: Sheet) -> None:
        self._attributes, self._telling = sheet.attributes, {"id", *sheet.attributes}
        self._rules_for, self._names_of = cache(sheet.rules_for), cache(_names)
        self._above: dict[Node | None, tuple[list[frozenset[str]], frozenset[str]]] = {}

    def look(self, node: Node, tag: str, classes: str, attributes: Sequence[Any]) -> int:
        """The bits HIDDEN and STRUCK that the rules give an element."""
        if self._telling.isdisjoint(attributes):
            found = self._rules_for(tag, classes)
        else:
            found = self._rules_for(tag, classes, "#" + node.get("id", ""), *self._attributes.intersection(attributes))
        look = 0
        for rule, outer in found:
            if (not outer or self._is_under(outer, node)) and rule.passes(node):
                look = look | rule.bit if rule.value else look & ~rule.bit
        return look

    def _is_under(self, steps: Sequence[frozenset[str]], node: Node) -> bool:
        if (parent := node.getparent()) not in self._above:
            above = list(map(self._names_of, islice(node.iterancestors(), MAX_ANCESTORS)))
            self._above[parent] = above, frozenset().union(*above)
        # The names of all ancestors together rule most selectors out at once.
        above, anywhere = self._above[parent]
        return steps[0] <= anywhere and _matches(steps, above)


@per_page
def styles_of(document: Document) -> Styles | None:
    """None for a page whose sheets hide nothing and strike nothing through."""
    sheets = [_PLATFORM_CSS] if "price__" in document.html else []
    sheets += [_SALE_BLOCK_CSS] if sheets and "price-item" in document.html else []
    for node in document.root.iter("style"):
        if node.text and not is_inside(node, "noscript", "template") and _applies("@media " + node.get("media", "all")):
            sheets.append(node.text)
    css = "\n".join(sheets)
    sheet = _cached_sheet(css) if len(css) < _MAX_CACHED_SHEET else Sheet(css)
    return Styles(sheet) if sheet.keys else None


# The pages of one site repeat one sheet.
_cached_sheet = lru_cache(maxsize=8)(Sheet)


@lru_cache(maxsize=2048)
def declared(style: str) -> tuple[tuple[int, bool], ...]:
    """The bits HIDDEN and STRUCK of which a block of declarations speaks, each with whether it sets it."""
    style = style.lower()
    said = {}
    if displays := _DISPLAY.findall(style):
        said[HIDDEN] = displays[-1] == "none"
    if _VISIBILITY.findall(style)[-1:] == ["hidden"]:
        said[HIDDEN] = True
    if decorations := _DECORATION.findall(style):
        said[STRUCK] = "line-through" in decorations[-1]
    return tuple(said.items())


def _blocks(css: str) -> Iterator[tuple[str, str]]:
    """The selectors and declarations of the rules that hold on a desktop screen, and may hide or strike through."""
    first, *commented = css.split("/*")
    open_blocks = [True]
    for chunk in (first + "".join(part.partition("*/")[2] for part in commented)).split("}"):
        head, brace, block = chunk.rpartition("{")
        if not brace:
            del open_blocks[max(1, len(open_blocks) - 1) :]
        elif "{" in head:
            *at_rules, head = head.split("{")
            for at_rule in at_rules:
                open_blocks.append(open_blocks[-1] and _applies(at_rule.rpartition(";")[2].strip()))
        if brace and open_blocks[-1] and ("display" in block or "visibility" in block or "text-decoration" in block):
            yield head.rpartition(";")[2], block


def _applies(at_rule: str) -> bool:
    if not at_rule.startswith("@media"):
        return at_rule.startswith(("@layer", "@supports"))
    widths = _WIDTH.findall(at_rule)
    if ("print" in at_rule and "screen" not in at_rule) or at_rule.count("(") > len(widths):
        return False
    limits = ((side, int(size) * (1 if unit == "px" else 16)) for side, size, unit in widths)
    return all(size <= DESKTOP_WIDTH if side == "min" else size >= DESKTOP_WIDTH for side, size in limits)


def _without_test(selector: str) -> tuple[str, tuple[str, str | None] | None]:
    """A selector without the test of a data attribute at its end. A test that stands alone leaves its name."""
    if not selector.endswith("]"):
        return selector, None
    head, _, tail = _OUTER_SCOPE.sub("", selector[:300]).rpartition("[")
    # Cloaks hide a page only until its scripts have run.
    if not (found := _DATA_TEST.fullmatch("[" + tail)) or "cloak" in found[1]:
        return selector, None
    return head if head[-1:] not in ("", " ", ">") else head + found[1], (found[1], found[2])


@lru_cache(maxsize=4096)
def _steps(selector: str) -> tuple[frozenset[str], ...]:
    """The compounds, innermost first. ">" stands in one that must be the direct parent."""
    steps: list[frozenset[str]] = []
    direct = False
    for part in reversed(selector.replace(">", " > ").split()):
        if part != ">":
            if not (names := _SIMPLE.findall(part)):
                return ()
            steps.append(frozenset([*names, ">"] if direct and steps else names))
        direct = part == ">"
    return tuple(steps)


def _names(node: Node) -> frozenset[str]:
    names = _tag_and_classes(str(node.tag), node.get("class", ""))
    return names | {"#" + identifier} if (identifier := node.get("id")) else names


@lru_cache(maxsize=4096)
def _tag_and_classes(tag: str, classes: str) -> frozenset[str]:
    return frozenset([tag, ">", *("." + name for name in classes.split())])


def _matches(steps: Sequence[frozenset[str]], above: list[frozenset[str]]) -> bool:
    ancestors = iter(above)
    for step in steps:
        for names in ancestors:
            if step <= names:
                break
            if ">" in step:
                return False
        else:
            return False
    return True
