"""Long stretches of HTML that a template repeats letter for letter, and that need not even be parsed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import islice

from extractor.dom.document import Node
from extractor.dom.tree import is_larger

MIN_ELEMENTS = 60

_HEAD = 60
_TRIES = 4
# What speaks of the whole page is kept wherever it stands.
_PAGE_WIDE = re.compile(r"<(?:style|meta|link|base)\b|ld\+json|application/json|itemprop", re.IGNORECASE)


def stretches_of(blocks: Iterable[Node], html: str) -> Iterator[str]:
    """For each large block whose HTML can be told: that HTML's length, its digest, its tag and how it starts."""
    for node in blocks:
        if is_larger(node, MIN_ELEMENTS) and (text := _source_of(node, html)):
            if not _PAGE_WIDE.search(text):
                yield f"{len(text)} {_digest(text)} {node.tag!s} {text[:_HEAD]}"
            else:
                yield from stretches_of(node, html)


def without_stretches(html: str, stretches: Iterable[str]) -> str:
    """Each leaves an empty element behind. The longest go first, since they may hold the others."""
    parts = (one.split(" ", 3) for one in stretches)
    for size, digest, tag, head in sorted(parts, key=lambda part: -int(part[0])):
        start = html.find(head)
        end = start + int(size)
        if start >= 0 and html[end - len(tag) - 3 : end].lower() == f"</{tag}>" and _digest(html[start:end]) == digest:
            html = f"{html[:start]}<{tag}></{tag}>{html[end:]}"
    return html


def _source_of(node: Node, html: str) -> str | None:
    """From a start tag with the element's names to its end tag, if as many such tags and links lie within."""
    tag = re.escape(str(node.tag))
    names = "".join(f"(?=[^>]*{re.escape(value)})" for value in map(node.get, ("id", "class")) if value)
    expected = sum(1 for _ in node.iter(str(node.tag))), sum(1 for _ in node.iter("a"))
    edges = re.compile(f"<(/?){tag}(?=[\\s>])[^>]*>", re.IGNORECASE)
    for start in islice(re.finditer(f"<{tag}(?=[\\s>]){names}", html, re.IGNORECASE), _TRIES):
        depth = opened = 0
        for edge in edges.finditer(html, start.start()):
            depth, opened = depth + (-1 if edge[1] else 1), opened + (not edge[1])
            if depth == 0:
                text = html[start.start() : edge.end()]
                if (opened, len(re.findall(r"<[aA][\s>]", text))) == expected:
                    return text
                break
    return None


def _digest(text: str) -> str:
    return blake2b(text.encode("utf-8", "replace"), digest_size=8).hexdigest()
