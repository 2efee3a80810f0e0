"""Telling a template's blocks from one page to the next."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from hashlib import blake2b
from itertools import islice

from lxml import etree

from extractor.dom.document import Document, Node
from extractor.dom.looks import CODE_TAGS
from extractor.dom.tree import up_to
from extractor.rules.product.format import ProductRules

SCRIPTS = "script"
"""The place of every script."""
LINK = "link "
TEXT = "text "
DIGEST = "digest "

_NAMED = "named "
_DIGITS = re.compile(r"\d+")
_SEPARATORS = re.compile(r"[/|\s]")
_MAX_OPENING = 60
_OPENING_ELEMENTS = 60


def place_of(node: Node) -> str:
    return "/".join(map(_step_of, reversed([node, *node.iterancestors()][:-1])))


def _step_of(node: Node) -> str:
    return _step(str(node.tag), node.get("class"), node.get("id"))


@lru_cache(maxsize=8192)
def _step(tag: str, classes: str | None, name: str | None) -> str:
    """Later classes, and those of <body>, tell a product's category or state rather than the element's purpose."""
    if tag == "body":
        return tag
    first = "".join(f".{one}" for one in (classes or "").split()[:1])
    own = f"#{name}" if name and not _DIGITS.search(name) else ""
    return _SEPARATORS.sub("-", tag + _DIGITS.sub("0", first[:60]) + own[:60])


def names_of_block(node: Node) -> str:
    """What opens a block that its names set apart: those names, whatever it holds."""
    names = " ".join(filter(None, map(node.get, ("class", "id", "role", "itemprop", "data-testid"))))
    return _NAMED + _DIGITS.sub("0", " ".join(names[:300].split()))


def opening_of(node: Node) -> str:
    """The first text of a block, or, since a card's differs each time, the way to the link that it starts with."""
    for inner in islice(node.iter(), _OPENING_ELEMENTS):
        if inner.tag == "a" and inner.get("href"):
            return LINK + "/".join(map(_step_of, up_to(inner, node)))
        if inner.tag not in CODE_TAGS and inner.text and not inner.text.isspace():
            return TEXT + _DIGITS.sub("0", " ".join(inner.text.split())[:_MAX_OPENING])
    return ""


def digest_of(node: Node) -> str:
    """Of its text. The scripts in a block, such as an advert's, are not part of it."""
    text = etree.tostring(node, method="text", encoding="utf-8", with_tail=False)
    for script in node.iterdescendants("script"):
        text = text.replace((script.text or "").encode(), b"", 1)
    return DIGEST + blake2b(text, digest_size=8).hexdigest()


_TESTS = ((_NAMED[0], names_of_block), (LINK[0] + TEXT[0], opening_of), (DIGEST[0], digest_of))


def find_blocks(rules: ProductRules, document: Document) -> tuple[list[Node], dict[Node, str]]:
    """The elements at a title's place, and the blocks to leave out. No other part of the page is entered."""
    titles: list[Node] = []
    found: dict[Node, str] = {}
    blocks, paths = rules.blocks, rules.paths
    pending = [(document.root, "")]
    while pending:
        parent, prefix = pending.pop()
        for node in parent:
            place = prefix + _step_of(node)
            if place in blocks and (opening := next(_openings(node, blocks[place]), None)):
                found[node] = f"{place} | {opening}"
                continue
            if place in rules.titles:
                titles.append(node)
            if place in paths:
                pending.append((node, place + "/"))
    return titles, found


def _openings(node: Node, known: set[str]) -> Iterator[str]:
    kinds = {opening[0] for opening in known}
    return (opening for first, test in _TESTS if not kinds.isdisjoint(first) and (opening := test(node)) in known)


def data_scripts(document: Document) -> Iterator[Node]:
    """The scripts that may hold embedded state, and are long enough for reading them to take time."""
    scripts = document.root.iter("script")
    return (node for node in scripts if len(node.text or "") > 200 and "ld+json" not in node.get("type", ""))
