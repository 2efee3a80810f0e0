"""Candidate paths to a node, each with a cost: labels and stable attributes are cheap, positions are dear."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from extractor.reading.document import Node
from extractor.rules.html.finding import Hit
from extractor.rules.html.paths import is_name, literal
from extractor.rules.html.visible import classes_of, up_to

Candidate = tuple[float, str]

_NAMING_ATTRIBUTES = ("itemprop", "data-testid", "data-test", "data-qa", "data-field", "data-label", "property")
_TELLING_TAGS = {"h1": 1.2, **dict.fromkeys(("h2", "h3", "h4", "h5", "del", "s", "ins", "time", "address"), 2.6)}
_LABEL_TAGS = frozenset({"dt", "th", "label"})
_UTILITY_CLASS = re.compile(r"(?:text|font|[mp][trblxy]?|[wh]|col|row|flex|grid|bg|d|gap|items|justify|is|has)(?:-|$)")
_SERIAL = re.compile(r"\d{3}|[-_]\d+$")
_XML_SPACE = re.compile(r"[ \t\r\n]+")
_FOLDER = re.compile(r"/[A-Za-z_-]{1,30}/")
_DOUBTFUL_LABEL = 3.2
_LABEL_WORD = re.compile(r"normalize-space\(\)='([A-Za-zé]{4,})[\s:]*'")
_LEVELS = 6
_LABEL_LEVELS = 4
_MAX_LABEL = 40


def paths_to(hit: Hit, nodes: Sequence[Node], *, many: bool = False) -> list[Candidate]:
    """Paths from a record to `hit`. With `many`, paths that also reach its like."""
    root = next((node for node in (hit.node, *hit.node.iterancestors()) if node in nodes), None)
    if root is None:
        return []
    chain = list(up_to(hit.node, root))[::-1]
    to_element = [*_anchored(chain, many), *_from_root(root, chain, len(nodes) > 1, many)]
    if root.getparent() is None:
        to_element += [*_labelled(chain, many), *_by_target(chain)]
    else:  # in a card, the text before a value is more often another value than a label
        to_element += [(cost + 4 * (cost >= _DOUBTFUL_LABEL), path) for cost, path in _labelled(chain, many)]
    found = [(cost + extra, path + ending) for cost, path in to_element for extra, ending in _endings(hit, many)]
    if hit.piece and hit.piece.is_tail:
        found += [
            (cost, f"{path}/following-sibling::text()[normalize-space()][1]") for cost, path in _label_of_tail(hit)
        ]
    return [(cost, path.removeprefix("./") if not path.startswith(".//") else path) for cost, path in found]


def tag_of(node: Node) -> str:
    return node.tag if isinstance(node.tag, str) and is_name(node.tag) else "*"


def stable_classes(node: Node) -> list[str]:
    """The classes that may stand in a path, the most telling first."""
    usable = [name for name in classes_of(node) if not _SERIAL.search(name) and literal(name) == f"'{name}'"]
    return sorted(usable, key=class_cost)


def class_cost(name: str) -> float:
    """Generated and purely visual classes change with any redesign and say nothing of what they hold."""
    return 2 + 1.5 * any(map(str.isdigit, name)) + 1.0 * bool(_UTILITY_CLASS.match(name))


def position_of(node: Node) -> int:
    return 1 + sum(1 for _ in node.itersiblings(tag_of(node), preceding=True))


def by_position(chain: Sequence[Node]) -> str:
    return "/".join(f"{tag_of(node)}[{position_of(node)}]" for node in chain)


def _names(node: Node) -> Iterator[Candidate]:
    """Steps that know an element by itself."""
    tag = tag_of(node)
    for attribute in (*_NAMING_ATTRIBUTES, "id", *(("name", "rel") if tag in ("meta", "link", "input") else ())):
        value = node.get(attribute)
        if value and len(value) < 100 and (quoted := literal(value)) and not re.search(r"\d{3}", value):
            yield 1.4 if attribute == "id" else 1.0, f"{tag}[@{attribute}={quoted}]"
    classes = stable_classes(node)[:4]
    yield from ((class_cost(name), f"{tag}[has-class('{name}')]") for name in classes)
    if len(classes) > 1:
        yield 3.6, tag + "".join(f"[has-class('{name}')]" for name in classes)
    yield _TELLING_TAGS.get(tag, 4.5), tag


def _descents(chain: Sequence[Node], many: bool) -> Iterator[Candidate]:
    """Ways down through `chain`, each starting with a slash."""
    if not chain:
        yield 0, ""
        return
    last = chain[-1]
    yield 0.4 * len(chain), "/" + "/".join(map(tag_of, chain))
    for cost, name in islice(_names(last), 2):
        yield 0.5 + cost / 4, f"//{name}"
    if not classes_of(last):
        yield 1 + 0.4 * len(chain), "/" + "/".join(map(tag_of, chain)) + "[not(@class)]"
    if many:
        for free in range(len(chain)):
            steps = [tag_of(node) if index >= free else by_position([node]) for index, node in enumerate(chain)]
            yield 2.5 + 0.6 * len(chain), "/" + "/".join(steps)
        return
    yield 2.5 + 0.6 * len(chain), "/" + by_position(chain)
    if next(chain[0].itersiblings(tag_of(chain[0])), None) is None:
        yield 3 + 0.6 * len(chain), "/".join([f"/{tag_of(chain[0])}[last()]", *map(tag_of, chain[1:])])


def _anchored(chain: Sequence[Node], many: bool) -> Iterator[Candidate]:
    for index in range(len(chain) - 1, max(len(chain) - 1 - _LEVELS, -1), -1):
        for cost, name in _names(chain[index]):
            if cost < 4.5 or index >= len(chain) - 2:
                yield from ((cost + extra, f".//{name}{down}") for extra, down in _descents(chain[index + 1 :], many))


def _by_target(chain: Sequence[Node]) -> Iterator[Candidate]:
    """On a whole page, a link is known by the folder that it leads to: "/genre/", "/brand/"."""
    if chain and chain[-1].tag == "a" and (folder := _FOLDER.match(chain[-1].get("href", ""))):
        step = f"a[starts-with(@href, '{folder[0]}')]"
        yield 3, f".//{step}"
        for node in chain[-_LEVELS:-1]:
            yield from ((2 + cost, f".//{name}//{step}") for cost, name in islice(_names(node), 1))


def _from_root(root: Node, chain: Sequence[Node], in_run: bool, many: bool) -> Iterator[Candidate]:
    starts = [(cost, f"self::{name}") for cost, name in _names(root)] if in_run else [(3.5, ".")]
    for cost, start in starts:
        yield from ((cost + extra, start + down) for extra, down in _descents(chain, many) if "//" not in down)


def _endings(hit: Hit, many: bool) -> Iterator[Candidate]:
    if hit.attribute:
        yield 0, f"/@{hit.attribute}"
    elif hit.piece is None:
        yield 0, ""
    else:
        yield 0.3, "/text()"
        if not many:
            before = hit.piece.node.itersiblings(preceding=True)
            earlier = [hit.node.text, *(node.tail for node in before)] if hit.piece.is_tail else []
            yield 2.5, f"/text()[normalize-space()][{1 + sum(bool(_normalized(text or '')) for text in earlier)}]"


def _normalized(text: str) -> str:
    """As XPath's normalize-space() does it, which keeps no-break spaces."""
    return _XML_SPACE.sub(" ", text).strip(" ")


def _label(text: str, tag: str) -> Candidate | None:
    """A test for a label's text, and its cost: a colon or a heading cell makes a label sure."""
    text = _normalized(text)
    quoted = literal(text)
    if not quoted or len(text) > _MAX_LABEL or not any(map(str.isalpha, text)) or any(map(str.isdigit, text)):
        return None
    ending = text.rstrip("\xa0 ")[-1]
    sure = tag in _LABEL_TAGS or ending in ":："
    if not sure and (ending in ".!" or ":" in text):
        return None
    return 0.6 if sure else _DOUBTFUL_LABEL, f"[normalize-space()={quoted}]"


def _label_before(node: Node, *, including: bool = False) -> Candidate | None:
    """The path to the nearest text before `node` among its siblings, if that can be a label."""
    siblings = [node] if including else []
    for sibling in [*siblings, *islice(node.itersiblings(preceding=True), 3)]:
        if sibling is not node and (sibling.tail or "").strip():
            return _as_path(_label(sibling.tail or "", ""), "text()")
        if (text := "".join(islice(sibling.itertext(), 12))).strip():
            return _as_path(_label(text, tag_of(sibling)), tag_of(sibling))
    parent = node.getparent()
    return _as_path(_label(parent.text or "", ""), "text()") if parent is not None else None


def in_other_number(path: str) -> str | None:
    """A path whose label is in the plural where it was singular, or the reverse: "Author:" and "Authors:"."""
    if (found := _LABEL_WORD.search(path)) is None:
        return None
    word = found[1].removesuffix("s") if found[1].endswith("s") else found[1] + "s"
    return path[: found.start(1)] + word + path[found.end(1) :]


def _as_path(label: Candidate | None, step: str) -> Candidate | None:
    return (label[0], f".//{step}{label[1]}") if label else None


def _label_of_tail(hit: Hit) -> list[Candidate]:
    label = _label_before(hit.piece.node, including=True) if hit.piece else None
    return [label] if label else []


def _labelled(chain: Sequence[Node], many: bool) -> Iterator[Candidate]:
    for index in range(len(chain) - 1, max(len(chain) - 1 - _LABEL_LEVELS, -1), -1):
        if (label := _label_before(chain[index])) is None:
            continue
        for extra, down in _descents(chain[index + 1 :], many):
            for position in ("[1]", "") if many else ("[1]",):
                yield label[0] + extra, f"{label[1]}/following-sibling::{tag_of(chain[index])}{position}{down}"
