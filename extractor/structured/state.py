"""The data that a page hands to its scripts: JSON script tags, assignments, data layers and JSON attributes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from extractor.dom.document import Document, Node, per_page
from extractor.structured import frameworks
from extractor.structured.literals import NotData, parse_json, parse_literal

MAX_VALUES_IN_SCRIPT = 100

_OPENER = re.compile(r"""(?:=|\.push\()\s{0,20}(?:(JSON\.parse\(\s*(?:decodeURIComponent\()?)(?=["'`])|(?=[{\[]))""")
_TARGET = re.compile(r"""(?<![\w$.])([A-Za-z_$][\w$.]*+)(?:\[["']([\w$.-]++)["']\])?\s*+\Z""")
_GLOBALS = ("window.", "self.", "globalThis.")
_JSON_ATTRIBUTE = re.compile("(data-(?:page|props|react-props|product|product_variations))=")


@per_page
def embedded_state(document: Document) -> dict[str, Any]:
    """Each piece of data by a name that is the same on every page of a template, such as "__NEXT_DATA__".

    A second piece of one name is "name#2". What is pushed to a data layer is gathered in one list.
    """
    state: dict[str, Any] = {}
    pushed: dict[str, list[Any]] = {}
    counts: Counter[str] = Counter()
    for name, value, is_push in _pieces(document):
        if not value or not isinstance(value, dict | list):
            continue
        if is_push or name == "dataLayer":
            pushed.setdefault(name, []).extend([value] if is_push or isinstance(value, dict) else value)
        else:
            counts[name] += 1
            state[name if counts[name] == 1 else f"{name}#{counts[name]}"] = value
    state |= pushed
    if "__next_f" in pushed:
        state["__next_f"] = frameworks.next_flight_rows(pushed["__next_f"])
    return state


def _pieces(document: Document) -> Iterator[tuple[str, Any, bool]]:
    for script in document.root.iter("script"):
        kind, text = (script.get("type") or "").lower(), script.text or ""
        if "ld+json" in kind or not text:
            continue
        if "json" in kind or kind == "text/x-magento-init":
            name = _script_name(script)
            value = parse_json(text.strip().removeprefix("<!--"))
            yield name, frameworks.nuxt_payload(value) if name == "__NUXT_DATA__" else value, False
        elif not kind or "javascript" in kind or kind == "module":
            yield from _assignments(text)
    for attribute in sorted(set(_JSON_ATTRIBUTE.findall(document.html))):
        for text in document.root.xpath(f"descendant::*/@{attribute}")[:MAX_VALUES_IN_SCRIPT]:
            yield attribute, parse_json(str(text)), False


def _script_name(script: Node) -> str:
    """The id or the first data attribute, less a number that would differ from page to page."""
    marks = (str(name) for name in script.attrib if str(name).startswith("data-"))
    return re.sub(r"[-_]*\d{3,}", "", (script.get("id") or next(marks, None) or script.get("type") or "")[:200])


def _assignments(code: str) -> Iterator[tuple[str, Any, bool]]:
    if (nuxt := frameworks.nuxt_function(code)) is not None:
        yield "__NUXT__", nuxt, False
        return
    at = 0
    for _ in range(MAX_VALUES_IN_SCRIPT):
        if not (opener := _OPENER.search(code, at)):
            return
        at = opener.end()
        if not (name := _target(code[max(opener.start() - 100, 0) : opener.start()])):
            continue
        try:
            value, at = parse_literal(code, at)
        except NotData as error:
            at = max(at, error.position)
            continue
        if opener[1] and isinstance(value, str):
            value = parse_json(unquote(value) if "decodeURI" in opener[1] else value)
        yield name, value, opener[0].startswith(".push")


def _target(before: str) -> str | None:
    """The name that is assigned to, at the end of `before`. Minified code has one-letter names, and no data."""
    if not (found := _TARGET.search(before)):
        return None
    name = ".".join(filter(None, found.groups()))
    for prefix in _GLOBALS:
        name = name.removeprefix(prefix)
    return name if len(name.partition(".")[0]) > 1 else None
