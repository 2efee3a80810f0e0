"""Paths into HTML: XPath 1.0 with `has-class('name')`, or CSS after "css:"."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from lxml import etree

from extractor.dom.document import Node
from extractor.errors import InputError

CSS = "css:"

_HAS_CLASS = re.compile(r"""has-class\(\s*(['"])([^'"\s]+)\1\s*\)""")
_NAME = r"[a-zA-Z_][\w-]*"
_POSITION = r"\d+|last\(\)(?:-\d)?"
_TEST = rf"""{_POSITION}|normalize-space\(\)|not\(@class\)|has-class\('[^']+'\)|@{_NAME}(?:='[^']*')?|{_NAME}"""
_STEP = rf"(?:\.|(?:self::)?(?:text\(\)|@?{_NAME}|\*)(?:\[(?:{_TEST})\])*)"
_STRUCTURAL = re.compile(rf"{_STEP}(?://?{_STEP})*")
_COMPARED_ATTRIBUTE = re.compile(rf"\[@({_NAME})=")
_PSEUDO_ELEMENT = re.compile(rf"::(?:text|attr\(\s*['\"]?({_NAME})['\"]?\s*\))\s*$")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_CALL = re.compile(r"(?<![\w-])([a-zA-Z][\w-]*)\(")
_FUNCTIONS = frozenset(
    """and or div mod text node comment last position count id local-name name string concat starts-with contains
    substring-before substring-after substring string-length normalize-space translate boolean not true false lang
    number sum floor ceiling round has-class""".split()  # noqa: SIM905
)
_PLAIN_NAME = re.compile(_NAME, re.ASCII)


def evaluate(path: str, node: Node) -> list[Any]:
    """What `path` finds from `node`: elements and strings. Raises InputError if it is no path."""
    try:
        found = _compiled(path)(node)
    except etree.XPathError as error:
        raise InputError(f"the path {path!r} is not valid: {error}") from error
    if isinstance(found, list):
        return found
    if isinstance(found, str):
        return [found]
    raise InputError(f"the path {path!r} gives a number or a truth value, not a part of the page")


def check_path(path: str) -> None:
    """Raise InputError unless `path` can be evaluated."""
    evaluate(path, etree.Element("html"))
    # XPath looks a function up only when it comes to call it.
    called = set() if path.startswith(CSS) else set(_CALL.findall(_QUOTED.sub("", path)))
    if unknown := called - _FUNCTIONS:
        raise InputError(f"the path {path!r} is not valid: there is no function {min(unknown)}()")


def is_structural(path: str) -> bool:
    """Whether two records with the same tags and attributes are sure to give this path the same answer."""
    by_text = "[normalize-space()]" in path.replace("text()[normalize-space()]", "")
    return not by_text and _STRUCTURAL.fullmatch(path) is not None


def is_labelled(path: str) -> bool:
    """Whether a path finds its value by the text of a label."""
    return "normalize-space()=" in path


def compared_attributes(path: str) -> list[str]:
    """The attributes whose values `path` depends on."""
    return _COMPARED_ATTRIBUTE.findall(path)


def is_name(text: str) -> bool:
    """Whether a tag or attribute name can stand in a path as it is."""
    return _PLAIN_NAME.fullmatch(text) is not None


def literal(text: str) -> str | None:
    """`text` in quotes; None if XPath cannot write it."""
    if not text.replace("\xa0", " ").isprintable():
        return None
    return f"'{text}'" if "'" not in text else f'"{text}"' if '"' not in text else None


@lru_cache(maxsize=4096)
def _compiled(path: str) -> etree.XPath:
    if path.startswith(CSS):
        return _from_css(path.removeprefix(CSS).strip())
    try:
        return etree.XPath(_HAS_CLASS.sub(r"contains(concat(' ', normalize-space(@class), ' '), ' \2 ')", path))
    except ValueError as error:
        raise InputError(f"the path {path!r} is not valid: {error}") from error


def _from_css(selector: str) -> etree.XPath:
    """CSS as Scrapy writes it, with ::text and ::attr(name)."""
    from cssselect import HTMLTranslator, SelectorError

    tail = ""
    if pseudo := _PSEUDO_ELEMENT.search(selector):
        selector, tail = selector[: pseudo.start()], f"/@{pseudo[1]}" if pseudo[1] else "/text()"
        selector += "*" if not selector or selector.endswith(" ") else ""
    try:
        return etree.XPath(f"({HTMLTranslator().css_to_xpath(selector)}){tail}")
    except (SelectorError, ValueError) as error:
        raise InputError(f"the selector {selector!r} is not valid CSS: {error}") from error
