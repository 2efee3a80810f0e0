"""Candidate paths to a node, each with a cost: labels and stable attributes are cheap, positions are dear."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from extractor.dom.document import Node
from extractor.dom.tree import lineage, up_to
from extractor.rules.html.finding import Hit
from extractor.rules.html.paths import is_name, literal
from extractor.rules.html.places import classes_of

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
_MAX_FROM_END = 3


def paths_to(hit: Hit, nodes: Sequence[Node], *, many: bool = False) -> list[Candidate]:
    """Paths from a record to `hit`. With `many`, paths that also reach its like."""
    root = next((node for node in lineage(hit.node) if node in nodes), None)
    if root is None:
        return []
    chain = list(up_to(hit.node, root))[::-1]
    to_element = [*_anchored(chain, many), *_from_root(root, chain, nodes, many)]
    # In a card, the text before a value is more often another value than a label.
    doubt = 0 if root.getparent() is None else 4
    to_element += [(cost + doubt * (cost >= _DOUBTFUL_LABEL), path) for cost, path in _labelled(chain, many)]
    to_element += _by_target(chain) if root.getparent() is None else ()
    found = [(cost + extra, path + ending) for cost, path in to_element for extra, ending in _endings(hit, many)]
    if hit.piece and hit.piece.after is not None and (label := _label_before(hit.piece.after, including=True)):
        cost = label[0] + doubt * (label[0] >= _DOUBTFUL_LABEL)
        found.append((cost, f"{label[1]}/following-sibling::text()[normalize-space()][1]"))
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
    # An optional line shifts the positions after it, but not those counted from the end.
    for index in {0, len(chain) - 1}:
        if (later := _count(chain[index].itersiblings(tag_of(chain[index])))) <= _MAX_FROM_END:
            steps = [*map(tag_of, chain)]
            steps[index] += _from_end(later)
            yield 3 + 0.6 * len(chain) + 0.2 * (later + index), "/" + "/".join(steps)


def _count(things: Iterable[object]) -> int:
    return sum(1 for _ in islice(things, _MAX_FROM_END + 1))


def _from_end(later: int) -> str:
    return f"[last()-{later}]" if later else "[last()]"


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


def _from_root(root: Node, chain: Sequence[Node], nodes: Sequence[Node], many: bool) -> Iterator[Candidate]:
    starts = [(3.5, ".")]
    if len(nodes) > 1:
        names = [*_names(root), *(() if many else _in_run(root, nodes))]
        starts = [(cost, f"self::{name}") for cost, name in names]
    for cost, start in starts:
        yield from ((cost + extra, start + down) for extra, down in _descents(chain, many) if "//" not in down)


def _in_run(node: Node, nodes: Sequence[Node]) -> Iterator[Candidate]:
    """Steps that know one of a record's siblings by its distance from a landmark, or from the record's end."""
    tag, place, landmarks = tag_of(node), nodes.index(node), _landmarks(nodes)
    for other, step in landmarks.items():
        axis, distance = "preceding" if other < place else "following", abs(place - other)
        yield 5 + 0.2 * distance, f"{tag}[{axis}-sibling::*[{distance}][self::{step}]]" if distance else step
    if tag == "tr" and node.find(".//a") is None:
        yield 5, "tr[not(.//a)]"
    if place and landmarks:
        # The end is as far from the next record's landmark, unless the list ends here.
        other, step = min(landmarks.items())
        end, ahead = (f"following-sibling::*[{len(nodes) - place + more}]" for more in (0, other))
        last = f"following-sibling::*[{len(nodes) - place - 1}] and " if place < len(nodes) - 1 else ""
        yield 5.8 + 0.2 * (len(nodes) - place), f"{tag}[({last}not({end})) or {ahead}[self::{step}]]"
    if (later := len(list(takewhile(tag.__eq__, map(tag_of, nodes[place + 1 :]))))) <= _MAX_FROM_END:
        alike = "".join(f"[following-sibling::*[{step + 1}][self::{tag}]]" for step in range(later))
        yield 6 + 0.2 * later, f"{tag}{alike}[not(following-sibling::*[{later + 1}][self::{tag}])]"


def _landmarks(nodes: Sequence[Node]) -> dict[int, str]:
    """The siblings that a tag, or a tag with a link, tells from all the others; by their places."""
    tags = [tag_of(node) for node in nodes]
    linked = [f"{tag}[.//a]" if node.find(".//a") is not None else "" for tag, node in zip(tags, nodes, strict=True)]
    return {
        place: step for steps in (linked, tags) for place, step in enumerate(steps) if step and steps.count(step) == 1
    }


def _endings(hit: Hit, many: bool) -> Iterator[Candidate]:
    if hit.attribute:
        yield 0, f"/@{hit.attribute}"
    elif hit.piece is None:
        yield 0, ""
    else:
        yield 0.3, "/text()"
        if not many:
            after = hit.piece.after
            earlier = (
                [] if after is None else [hit.node.text, *(one.tail for one in after.itersiblings(preceding=True))]
            )
            yield 2.5, f"/text()[normalize-space()][{1 + sum(bool(_normalized(text or '')) for text in earlier)}]"
            rest = iter(hit.node) if after is None else after.itersiblings()
            if (later := _count(node for node in rest if _normalized(node.tail or ""))) <= _MAX_FROM_END:
                yield 3 + 0.2 * later, f"/text()[normalize-space()]{_from_end(later)}"


def _normalized(text: str) -> str:
    """As XPath's normalize-space() does it, which keeps no-break spaces."""
    return _XML_SPACE.sub(" ", text).strip(" ")


def _label(text: str, step: str) -> Candidate | None:
    """The path to a label by its text, and its cost: a colon or a heading cell makes a label sure."""
    text = _normalized(text)
    quoted = literal(text)
    if not quoted or len(text) > _MAX_LABEL or not any(map(str.isalpha, text)) or any(map(str.isdigit, text)):
        return None
    ending = text.rstrip("\xa0 ")[-1]
    sure = step in _LABEL_TAGS or ending in ":："
    if not sure and (ending in ".!" or ":" in text):
        return None
    return 0.6 if sure else _DOUBTFUL_LABEL, f".//{step}[normalize-space()={quoted}]"


def _label_before(node: Node, *, including: bool = False) -> Candidate | None:
    """The path to the nearest text before `node` among its siblings, if that can be a label."""
    siblings = [node] if including else []
    for sibling in [*siblings, *islice(node.itersiblings(preceding=True), 3)]:
        if sibling is not node and (sibling.tail or "").strip():
            return _label(sibling.tail or "", "text()")
        if (text := "".join(islice(sibling.itertext(), 12))).strip():
            return _label(text, tag_of(sibling))
    parent = node.getparent()
    return _label(parent.text or "", "text()") if parent is not None else None


def in_other_number(path: str) -> str | None:
    """A path whose label is in the plural where it was singular, or the reverse: "Author:" and "Authors:"."""
    if (found := _LABEL_WORD.search(path)) is None:
        return None
    word = found[1].removesuffix("s") if found[1].endswith("s") else found[1] + "s"
    return path[: found.start(1)] + word + path[found.end(1) :]


def _labelled(chain: Sequence[Node], many: bool) -> Iterator[Candidate]:
    for index in range(len(chain) - 1, max(len(chain) - 1 - _LABEL_LEVELS, -1), -1):
        if (label := _label_before(chain[index])) is None:
            continue
        for extra, down in _descents(chain[index + 1 :], many):
            for position in ("[1]", "") if many else ("[1]",):
                yield label[0] + extra, f"{label[1]}/following-sibling::{tag_of(chain[index])}{position}{down}"
