"""The two things that a page's own <style> says about its values: what is hidden, and what is struck through."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from extractor.dom.document import Document, Node

DESKTOP_WIDTH = 1280
# Bounds on the work for one element, whatever the size of the sheet and the depth of the page.
MAX_RULES_PER_KEY = 40
MAX_ANCESTORS = 25

# Shopify themes write every state of a price and let a linked sheet, which we never fetch, show one.
_PLATFORM_CSS = """
.price__badge--sold-out, .price__badge-sold-out {display:none}
.price--sold-out .price__badge--sold-out, .price--sold-out .price__badge-sold-out {display:block}
"""
# Only the themes that call their amounts "price-item". In others, "price__sale" is written only to be shown.
_SALE_BLOCK_CSS = ".price .price__sale {display:none} .price.price--on-sale .price__sale {display:block}"

_DISPLAY = re.compile(r"(?<![\w-])display\s*:\s*([a-z-]+)")
_VISIBILITY = re.compile(r"(?<![\w-])visibility\s*:\s*([a-z]+)")
_DECORATION = re.compile(r"text-decoration(?:-line)?\s*:([^;]*)")
_PLAIN_SELECTOR = re.compile(r"[\w.#>\s-]{1,200}")
_DATA_TEST = re.compile(r"""\[((?:data-|_ngcontent-)[\w-]{1,40})(?:=["']?([\w-]{1,40})["']?)?\]""")
# Angular repeats its mark of a component on each part of a selector, and the last one is enough.
_OUTER_SCOPE = re.compile(r"\[_ng(?:content|host)-[\w-]{1,40}\](?=[\s>])")
_SIMPLE = re.compile(r"[.#]?[\w-]+")
_WIDTH = re.compile(r"(min|max)-width\s*:\s*(\d{1,5})(?:\.\d+)?(px|r?em)")


@dataclass(frozen=True, slots=True)
class _Rule:
    steps: tuple[frozenset[str], ...]
    """The selector's compounds, innermost first. ">" stands in a compound that must be the direct parent."""
    rank: tuple[bool, int, int, int]
    value: bool
    test: tuple[str, str | None] | None
    """A data attribute that the element itself must have, and its value if that matters."""

    def passes(self, node: Node) -> bool:
        if self.test is None:
            return True
        name, wanted = self.test
        return (value := node.get(name)) is not None and wanted in (None, value)


class Switch:
    """One yes-or-no property, decided by the cascade over selectors of tags, classes, ids and a data attribute."""

    def __init__(self, declarations: list[tuple[str, bool, bool]]) -> None:
        """Each declaration is a selector, its value, and whether it is important."""
        self._rules: dict[str, list[_Rule]] = {}
        self.keys: set[str] = set()
        self.attributes: set[str] = set()
        """The attributes by which a rule selects on their own."""
        if not any(value for _, value, _ in declarations):
            return
        for order, (selector, value, important) in enumerate(declarations):
            selector, test = _without_test(selector)
            if not _PLAIN_SELECTOR.fullmatch(selector) or not (steps := _steps(selector)):
                continue
            if test and steps[0] == {test[0]}:
                self.attributes.add(test[0])
            key = min(steps[0], key=lambda name: (name[0] not in ".#", name))
            rules = self._rules.setdefault(key, [])
            if len(rules) < MAX_RULES_PER_KEY:
                rank = (important, selector.count("#"), selector.count(".") + bool(test), order)
                rules.append(_Rule(steps, rank, value, test))
                if value:
                    self.keys.add(key)

    def is_on(self, node: Node) -> bool:
        if not self.keys:
            return False
        names = _names(node) | self.attributes.intersection(node.keys()) if self.attributes else _names(node)
        if self.keys.isdisjoint(names):
            return False
        rules = [r for name in names for r in self._rules.get(name, ()) if r.steps[0] <= names and r.passes(node)]
        if any(len(rule.steps) > 1 for rule in rules):
            above, anywhere = _surroundings(node.getparent())
            rules = [r for r in rules if len(r.steps) == 1 or (r.steps[1] <= anywhere and _matches(r, above))]
        return bool(rules) and max(rules, key=lambda rule: rule.rank).value


class Styles:
    def __init__(self, hidden: Switch, struck: Switch) -> None:
        self.hidden, self.struck = hidden, struck
        self._keys = hidden.keys | struck.keys
        by_id = any(key[0] == "#" for key in self._keys)
        self._attributes = hidden.attributes | struck.attributes | ({"id"} if by_id else set())

    def may_apply(self, tag: str, classes: str | None, attributes: Sequence[object]) -> bool:
        """A quick test that rules out most elements."""
        if not self._keys:
            return False
        return not (self._keys.isdisjoint(_tag_and_classes(tag, classes)) and self._attributes.isdisjoint(attributes))


def styles_of(document: Document) -> Styles:
    return document.memo(_read_styles)


@lru_cache(maxsize=2048)
def declared(style: str) -> tuple[bool | None, bool | None]:
    """Whether a block of declarations hides, and whether it strikes through; None where it does not say."""
    style = style.lower()
    display, decoration = _DISPLAY.findall(style), _DECORATION.findall(style)
    hidden = display[-1] == "none" if display else None
    if _VISIBILITY.findall(style)[-1:] == ["hidden"]:
        hidden = True
    return hidden, "line-through" in decoration[-1] if decoration else None


def _read_styles(document: Document) -> Styles:
    sheets = [_PLATFORM_CSS] if "price__" in document.html else []
    sheets += [_SALE_BLOCK_CSS] if sheets and "price-item" in document.html else []
    for node in document.root.iter("style"):
        inert = next(node.iterancestors("noscript", "template"), None) is not None
        if node.text and not inert and _applies("@media " + node.get("media", "all")):
            sheets.append(node.text)
    css = "\n".join(sheets)
    return _cached_styles(css) if len(css) < 500_000 else _parse(css)


def _parse(css: str) -> Styles:
    hidden, struck = [], []
    for selectors, block in _blocks(css):
        if "display" in block or "visibility" in block or "text-decoration" in block:
            hides, strikes = declared(block[:2000])
            for selector in selectors.split(","):
                if hides is not None:
                    hidden.append((selector.strip(), hides, "!important" in block))
                if strikes is not None:
                    struck.append((selector.strip(), strikes, "!important" in block))
    return Styles(Switch(hidden), Switch(struck))


# The pages of one site repeat one sheet.
_cached_styles = lru_cache(maxsize=8)(_parse)


def _blocks(css: str) -> Iterator[tuple[str, str]]:
    """The selectors and declarations of the rules that hold on a desktop screen."""
    first, *commented = css.split("/*")
    open_blocks = [True]
    for chunk in (first + "".join(part.partition("*/")[2] for part in commented)).split("}"):
        *heads, block = chunk.split("{")
        if not heads:
            del open_blocks[max(1, len(open_blocks) - 1) :]
            continue
        for head in heads[:-1]:
            open_blocks.append(open_blocks[-1] and _applies(head.rpartition(";")[2].strip()))
        if open_blocks[-1]:
            yield heads[-1].rpartition(";")[2], block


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


def _steps(selector: str) -> tuple[frozenset[str], ...]:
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
    names = _tag_and_classes(str(node.tag), node.get("class"))
    return names | {"#" + identifier} if (identifier := node.get("id")) else names


@lru_cache(maxsize=4096)
def _tag_and_classes(tag: str, classes: str | None) -> frozenset[str]:
    return frozenset([tag, ">", *("." + name for name in (classes or "").split())])


def _surroundings(parent: Node | None) -> tuple[list[frozenset[str]], frozenset[str]]:
    """The names of each ancestor from `parent` up, and all of them together, which rules most selectors out at once."""
    above = [] if parent is None else [_names(one) for one in (parent, *islice(parent.iterancestors(), MAX_ANCESTORS))]
    return above, frozenset().union(*above)


def _matches(rule: _Rule, above: list[frozenset[str]]) -> bool:
    ancestors = iter(above)
    for step in rule.steps[1:]:
        for names in ancestors:
            if step <= names:
                break
            if ">" in step:
                return False
        else:
            return False
    return True
