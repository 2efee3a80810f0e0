"""The two things that a page's own <style> says about its values: what is hidden, and what is struck through."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from extractor.reading.document import Document, Node

DESKTOP_WIDTH = 1280
# Bounds on the work for one element, whatever the size of the sheet and the depth of the page.
MAX_RULES_PER_KEY = 40
MAX_ANCESTORS = 25

# Shopify themes write every state of a price and let a linked sheet, which we never fetch, show one.
_PLATFORM_CSS = """
.price .price__sale, .price__badge--sold-out, .price__badge-sold-out {display:none}
.price.price--on-sale .price__sale, .price--sold-out .price__badge--sold-out,
.price--sold-out .price__badge-sold-out {display:block}
"""

_DISPLAY = re.compile(r"(?<![\w-])display\s*:\s*([a-z-]+)")
_VISIBILITY = re.compile(r"(?<![\w-])visibility\s*:\s*([a-z]+)")
_DECORATION = re.compile(r"text-decoration(?:-line)?\s*:([^;]*)")
_PLAIN_SELECTOR = re.compile(r"[\w.#>\s-]{1,200}")
_SIMPLE = re.compile(r"[.#]?[\w-]+")
_WIDTH = re.compile(r"(min|max)-width\s*:\s*(\d{1,5})(?:\.\d+)?(px|r?em)")


@dataclass(frozen=True, slots=True)
class _Rule:
    steps: tuple[frozenset[str], ...]
    """The selector's compounds, innermost first. ">" stands in a compound that must be the direct parent."""
    rank: tuple[bool, int, int, int]
    value: bool


class Switch:
    """One yes-or-no property, decided by the cascade over selectors made of tags, classes and ids."""

    def __init__(self, declarations: list[tuple[str, bool, bool]]) -> None:
        """Each declaration is a selector, its value, and whether it is important."""
        self._rules: dict[str, list[_Rule]] = {}
        self._keys: set[str] = set()
        if not any(value for _, value, _ in declarations):
            return
        for order, (selector, value, important) in enumerate(declarations):
            if not _PLAIN_SELECTOR.fullmatch(selector) or not (steps := _steps(selector)):
                continue
            key = min(steps[0], key=lambda name: (name[0] not in ".#", name))
            rules = self._rules.setdefault(key, [])
            if len(rules) < MAX_RULES_PER_KEY:
                rules.append(_Rule(steps, (important, selector.count("#"), selector.count("."), order), value))
                if value:
                    self._keys.add(key)

    def is_on(self, node: Node) -> bool:
        if not self._keys or self._keys.isdisjoint(names := _names(node)):
            return False
        rules = [rule for name in names for rule in self._rules.get(name, ()) if rule.steps[0] <= names]
        if any(len(rule.steps) > 1 for rule in rules):
            above, anywhere = _surroundings(node.getparent())
            rules = [r for r in rules if len(r.steps) == 1 or (r.steps[1] <= anywhere and _matches(r, above))]
        return bool(rules) and max(rules, key=lambda rule: rule.rank).value


@dataclass(frozen=True, slots=True)
class Styles:
    hidden: Switch
    struck: Switch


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
