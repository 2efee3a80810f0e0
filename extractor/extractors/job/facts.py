"""The candidates for a job's fields, which `schemas/builtin.py` names: markup, labels, class names, then looks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from extractor.dom.document import Node
from extractor.dom.lines import Line
from extractor.dom.prose import text_of_title
from extractor.dom.text import BLOCK_TAGS, marks_of, names_of, text_of, words_of
from extractor.dom.tree import lineage
from extractor.dom.urls import split
from extractor.extractors.fields import Candidate, Subject, from_labels
from extractor.extractors.result import Evidence
from extractor.locales import jobs as words
from extractor.locales.navigation import SHOW
from extractor.schemas import FieldSpec
from extractor.structured import Entity, as_list, meta_tags, of_type, text_value
from extractor.structured.entity import text_lines
from extractor.structured.typed import bare
from extractor.values.rating_text import review_count_of

HEAD_LINES = 8
MAX_VALUE = 120

_PARTS = re.compile(r" ?[|·•] ?| [–—] (?=[^\W\d])")
_TYPE_PARTS = re.compile(r" ?[,/] ?")
_TITLE_PARTS = re.compile(r" [|–—·:-] |: ")
_NO_VALUE = frozenset({"", "na", "null", "none", "unavailable", "undefined"})
_NOT_A_FACT = frozenset({"description", "about", "start", "closing", "deadline", "label"})
_FIELD_OF_TOKEN = {token: name for name, tokens in words.CLASS_TOKENS.items() for token in tokens}
_PLACE_ICON = re.compile(r" (?:map marker|map pin|location|marker|pin|geo|place) ")
_POSTED = tuple(label for label in words.LABELS["date_posted"] if len(label) > 5)
_AT = re.compile(rf"(?:^| )(?:{'|'.join(words.AT)}) ")
_ABOUT = re.compile(rf"(?:{'|'.join(word for word in words.ABOUT if len(word) > 4)}) ", re.IGNORECASE)
_HIRING = re.compile(rf"([^|:]{{2,60}}?) (?:{'|'.join(words.HIRING)})(?: an?)?:? ")
_RATING = re.compile(r"[1-5][.,]\d ?★?")
_POSTCODE = re.compile(r"^\d{4,5} (?=[^\W\d])| \d{4,5}$")
_REMOTE = re.compile(rf"(?:100% )?(?:{'|'.join(words.REMOTE)})(?: ?[(,/–-].{{2,40}})?", re.IGNORECASE)
_CAREERS = re.compile(rf"(?:^| )(?:{'|'.join(words.LIST_HEADINGS)})(?: (?:{'|'.join(words.AT)}))?(?: |$)", re.I)


def stated(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    """What a label or a class name calls this field. A text under the title goes before any further down."""
    found = [evidence for _, evidence in from_labels(subject, spec)]
    found += [Evidence("page", _fact_in(node), node) for name, node in subject.memo(by_class) if name == spec.name]
    if spec.kind == "text":
        head = {node for line in subject.lines[:HEAD_LINES] for piece in line.pieces for node in lineage(piece.node, 3)}
        found.sort(key=lambda evidence: evidence.node not in head)
    for evidence in found:
        yield from _cleaned(evidence, spec)


def _fact_in(node: Node) -> str:
    """An element's text, without the buttons, rating and links such as "View on map" at its end."""
    text = text_of(node)
    for child in node.iterchildren("*", reversed=True):
        own = text_of(child)
        verb, _, rest = own.partition(" ")
        is_action = child.tag == "button" or (child.tag == "a" and verb.lower() in SHOW and rest[:1].islower())
        if own != text and (is_action or _RATING.fullmatch(own) or review_count_of(own) is not None):
            text = text.removesuffix(own).rstrip()
    return text


def by_class(subject: Subject) -> list[tuple[str, Node]]:
    """The small elements whose class names say which fact they hold, and that hold no label."""
    labelled = {node for pair in subject.pairs for node in lineage(pair.label_node, 3)}
    nodes = (piece.node for line in subject.lines if not _is_text(line) for piece in line.pieces)
    found = []
    for node in dict.fromkeys(one for inner in nodes for one in lineage(inner, 3)):
        tokens = [
            *(names_of if subject.is_detail else marks_of)(node).split(),
            *words_of(node.get("data-ui") or node.get("data-qa") or ""),
        ]
        # In "company-location" the last word tells.
        names = [_FIELD_OF_TOKEN[token] for token in reversed(tokens) if token in _FIELD_OF_TOKEN]
        is_unclear = len(set(names) - {"company"}) > 1 or not _NOT_A_FACT.isdisjoint(tokens)
        if not names or is_unclear or len(node) > 3 or node in labelled or _has_lines(node):
            continue
        text = text_of(node)
        is_known = names[0] != "employment_type" or "employment" in tokens or _is_employment_type(text)
        if is_known and not subject.is_label(text) and not re.search("[:：]", text.partition("T")[0][:30]):
            found.append((names[0], node))
    return found


def _has_lines(node: Node) -> bool:
    """A box that is named after the company holds its name among other facts."""
    return sum(child.tag in BLOCK_TAGS and bool(text_of(child)) for child in node) > 1


def by_looks(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    """A part of one of the first lines that can be nothing else: "Blatt GmbH · Austin, TX · Vollzeit"."""
    values = subject.record.values
    taken = {values.get("title"), values.get("company"), *(pair.value for pair in subject.pairs)}
    for part, line in head_parts(subject):
        match spec.name:
            case "employment_type":
                fits = _is_employment_type(part)
            case "company":
                fits = _is_company(part) or _links_to_employer(part, line) or _is_spoken_of(part, subject)
            case "location":
                fits = _is_place(part, subject.document.language) or (part == line.text and _has_place_icon(line))
                fits = (fits or _is_place_in_title(part, subject)) and not _is_company(part)
            case _:
                fits = part.lower().startswith(_POSTED) or [node.tag for node in line.nodes] == ["time"]
        if fits and part not in taken:
            yield from _cleaned(Evidence("page", part, line.block), spec)


def head_parts(subject: Subject) -> Iterator[tuple[str, Line]]:
    """The first lines, cut at their separators or else at their elements."""
    for line in subject.lines[: HEAD_LINES if subject.is_detail else 2 * HEAD_LINES]:
        parts = _PARTS.split(line.text)
        if len(parts) == 1 and not line.is_prose and len(line.pieces) > 1:
            parts += [piece.text.strip(" ,–—-") for piece in line.pieces]
        yield from ((part, line) for part in parts if part)


def marked_location(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    """Boards fill a place that they do not know with a dash, or with the company's name."""
    for entity in subject.entities:
        unknown = _NO_VALUE | {bare(entity.text("hiringOrganization") or "")}
        places = (_place(place, unknown) for place in as_list(entity.find("jobLocation")))
        is_remote = "telecommute" in (entity.text("jobLocationType") or "").lower()
        text = "; ".join(dict.fromkeys(filter(None, places))) or ("Remote" if is_remote else "")
        yield text, Evidence(entity.source, text)


def marked_types(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    for entity in subject.entities:
        text = ", ".join(filter(None, map(text_value, as_list(entity.find("employmentType")))))
        yield text, Evidence(entity.source, text)


def employer(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    """From the page's title: "Welder at Acme". The site's own name may be a board's, unless the text speaks as it."""
    if not subject.is_detail:
        return
    document, title = subject.document, subject.record.values.get("title", "")
    metas = meta_tags(document)
    titles = [text_of_title(document), metas.get("og:title", "")]
    for text in titles:
        if found := _AT.match(text.partition(title or "\0")[2]):
            yield _TITLE_PARTS.split(found.string[found.end() :])[0], Evidence("meta", text)
        if title in text and (found := _HIRING.fullmatch(text.partition(title or "\0")[0])):
            yield found[1], Evidence("meta", text)
    names = [part for text in titles for part in _TITLE_PARTS.split(text) if part not in title]
    names += [metas.get("og:site_name", ""), *(one.text("name") or "" for one in of_type(document, "Organization"))]
    _, host, path, _, _ = split(document.url.lower())
    account, prose = (
        bare(path.strip("/").partition("/")[0]),
        " ".join(one.text for one in subject.lines if one.is_prose),
    )
    for stated_name in names:
        name = _CAREERS.sub(" ", stated_name).strip(" ,")
        if len(key := bare(name)) < 3 or any(map(key.startswith, words.TOPIC)) or (title and title in name):
            continue
        # An applicant system gives each employer a folder: jobs.example/acme/...
        is_account = key == account and any(word in host for word in words.TOPIC)
        is_site = bare(name.split()[0]) in bare(host)
        is_own_site = is_site and (name != stated_name or name in prose)
        if is_account or is_own_site or (not is_site and _is_spoken_of(name, subject)):
            yield name, Evidence("meta", stated_name)


def description(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    """The markup's text, or the page's from its first running line to its last, with a heading just above."""
    for entity in subject.entities:
        for value in as_list(entity.find("description")):
            yield "\n".join(text_lines(value)) if isinstance(value, str) else None, Evidence(entity.source)
    lines, facts = subject.lines, {evidence.node for evidence in subject.record.evidence.values()}
    if not subject.is_detail:
        own = [] if "url" in subject.record.values else lines  # a teaser's summary is not the posting's text
        yield "\n".join(line.text for line in own if _is_text(line) and line.block not in facts), Evidence("page")
    elif places := [place for place, line in enumerate(lines) if _is_running(line) and line.block not in facts]:
        start = places[0] - (places[0] > 0 and is_section(lines[places[0] - 1]))
        yield "\n".join(line.text for line in lines[start : places[-1] + 1]), Evidence("page")


def is_section(line: Line) -> bool:
    """Whether a line is one of the usual headings of a posting."""
    return len(line.text) < 50 and any(phrase in line.text.lower().replace("’", "'") for phrase in words.SECTIONS)


def _is_text(line: Line) -> bool:
    """Prose, and not facts that stand side by side in elements of their own."""
    return line.is_prose and (line.text[-1] in ".!?。…" or any(node is line.block for node in line.nodes))


def _is_running(line: Line) -> bool:
    is_sentence = line.text.endswith((".", "。", "!")) and line.block.tag == "p"
    return line.is_prose or (not line.linked and (is_sentence or (line.block.tag == "li" and ":" not in line.text)))


def _cleaned(evidence: Evidence, spec: FieldSpec) -> Iterator[Candidate]:
    text = evidence.raw or ""
    if spec.kind == "date" and evidence.node is not None:
        yield from ((time.get("datetime"), evidence) for time in evidence.node.iter("time") if text_of(time) in text)
    if len(text) <= MAX_VALUE and not (text.endswith(".") and text.count(" ") > 7):
        at = (_AT.match(text) or _ABOUT.match(text)) if spec.name == "company" else None
        yield text[at.end() if at else 0 :].rstrip(" /|·•"), evidence


def _place(place: object, unknown: frozenset[str]) -> str:
    if isinstance(place, Entity):
        address = next(iter(place.children("address")), place)
        parts = [address.text(name) for name in ("addressLocality", "addressRegion", "addressCountry")]
        parts = parts if any(parts) else [place.text("address", "name")]
    else:
        parts = [text_value(place)]
    return ", ".join(dict.fromkeys(part for part in parts if part and bare(part) not in unknown))


def _is_place(text: str, language: str) -> bool:
    """Remote, or a name that ends in a known place. Any other town cannot be told from a team or a firm."""
    *towns, last = _POSTCODE.sub("", text).split(", ")
    if _REMOTE.fullmatch(text):
        return True
    if len(text) > 60 or not all(part[:1].isupper() and part.count(" ") < 4 for part in (*towns, last)):
        return False
    is_known = last.lower() in words.PLACES or (bool(towns) and last in words.STATES)
    return is_known or last in _countries("en") or last in _countries(language[:2])


def _is_place_in_title(text: str, subject: Subject) -> bool:
    """As "Otley" is in "Welder in Otley"."""
    title = subject.record.values.get("title") if subject.is_detail and text[0].isupper() else None
    rest = text_of_title(subject.document).partition(title)[2] if title else ""
    return any(f" {word} {text.partition(',')[0]}" in rest for word in words.IN)


def _links_to_employer(text: str, line: Line) -> bool:
    """Whether a name leads to its own page among a board's employers."""
    links = (node for piece in line.pieces for node in lineage(piece.node, 2) if node.tag == "a")
    paths = (split(link.get("href", ""))[2].lower().strip("/").split("/") for link in links if text_of(link) == text)
    return any(path[1:] and path[-2] in words.EMPLOYER_FOLDERS and bare(text)[:4] in bare(path[-1]) for path in paths)


def _is_spoken_of(name: str, subject: Subject) -> bool:
    """Whether the page's <title> has a name that the posting treats as a company's: "About Acme", "Acme is"."""
    title = subject.record.values.get("title", "")
    if not subject.is_detail or name in title or name not in text_of_title(subject.document) or not name[0].isupper():
        return False
    about, acts, said = "|".join(words.ABOUT), "|".join(words.ACTS), re.escape(name)
    pattern = re.compile(rf"^(?i:{about}) {said}(?:\W*$|,)|(?:^|\. ){said},? (?:{acts}) ")
    return not _is_place(name, "") and any(pattern.search(line.text) for line in subject.lines)


@lru_cache(maxsize=32)
def _countries(language: str) -> frozenset[str]:
    from babel import Locale, UnknownLocaleError  # slow to import

    try:
        return frozenset(name for code, name in Locale.parse(language).territories.items() if code.isalpha())
    except (UnknownLocaleError, ValueError):
        return frozenset()


def _has_place_icon(line: Line) -> bool:
    node = line.nodes[0]
    icons = [icon for icon in (*node[:1], node.getprevious()) if icon is not None and not text_of(icon)]
    names = (" ".join(map(str, part.attrib.values()))[:200] for icon in icons for part in (icon, *icon[:1]))
    return any(_PLACE_ICON.search(f" {' '.join(words_of(name))} ") for name in names)


def _is_company(text: str) -> bool:
    """A name that ends in a legal form, such as "Blatt GmbH"."""
    *name, last = text.split() or [""]
    is_name = 0 < len(name) < 5 and all(not word[0].islower() and ":" not in word for word in name)
    return is_name and last.lower().replace(".", "") in words.LEGAL_FORMS and last != "Spa"


def _is_employment_type(text: str) -> bool:
    parts = _TYPE_PARTS.split(text.lower().rstrip(" /"))
    return len(text) < 50 and all(part in words.EMPLOYMENT_TYPES for part in parts)
