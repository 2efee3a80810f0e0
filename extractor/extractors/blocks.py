"""Pages that stand in for the one asked for: challenges, denials, logins, consent, "not found" and placeholders."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice, takewhile

from extractor.dom.document import Document, Node
from extractor.dom.text import hides, is_hidden, text_of
from extractor.dom.urls import split
from extractor.locales import blocks as words
from extractor.locales import consent
from extractor.structured import of_type

_BLOCK_TEXT = 1500
"""Characters. A block page has little to say, apart from the site's own header and footer."""
_BLOCK_LINKS = 12
_REFUSING = (401, 403, 405, 406, 418, 429, 451, 503)
_NEVER_SHOWN = frozenset({"script", "style", "template", "svg", "select", "head", "dialog"})
_BOILERPLATE_TAGS = frozenset({"header", "footer", "nav", "aside"})
_BOILERPLATE_NAME = re.compile(r"header|footer|navbar|menu|cookie|consent|newsletter|modal|drawer", re.IGNORECASE)
_TITLE_PARTS = re.compile(r" [|–—:·»-]+ |[|｜]")
_STATUS_CODE = re.compile(r"\W*(?:(\w+)\W+)?(?:404|410)(?:\W+(\w+))?\W*")
_AMOUNT = re.compile(r"[$€£¥₩₽] ?[1-9]|\d ?(?:[€£円元원₽]|zł|kr\b|Kč)")
_NOT_A_SEARCH = re.compile("|".join(words.NOT_A_SEARCH))
_SKELETON = re.compile("|".join(words.SKELETONS), re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Content:
    """The little that a page shows between its header and its footer."""

    text: str
    outside_forms: str
    nodes: list[Node]


def block_reason(document: Document, status: int = 200) -> str | None:
    """Why this is a challenge or a denial, in words; None for any other page, whatever its status."""
    content = document.memo(_sparse_content)
    if content is None:
        stated = _first_in(_headlines(document), words.CHALLENGE + words.DENIAL) if status in _REFUSING else None
        return f'denial page: "{stated}"' if stated else None
    if status in (404, 410) or len(_AMOUNT.findall(content.text)) > (status in _REFUSING):
        return None
    source = document.html[:300_000].lower()
    is_outage = status >= 500 and status != 503
    for vendor, marks in words.VENDOR_MARKS.items():
        if not is_outage and len(content.text) < _BLOCK_TEXT * 0.8 and any(mark in source for mark in marks):
            return f"{vendor} challenge or denial page"
    return _worded_block(document, content, status, has_captcha=any(mark in source for mark in words.CAPTCHA_MARKS))


def _worded_block(document: Document, content: _Content, status: int, *, has_captcha: bool) -> str | None:
    headlines = _headlines(document)
    is_refused, is_brief = status in _REFUSING, len(content.text) < 500
    # "I am not a robot" under a contact form is part of the form, but a challenge's form has no other purpose.
    has_own_form = any(node.tag == "textarea" or node.get("type") in ("email", "password") for node in content.nodes)
    shown = content.outside_forms if has_own_form else content.text
    said = [shown, *headlines] if is_refused or is_brief or has_captcha else []
    if phrase := _first_in(said, words.CHALLENGE):
        return f'challenge page: "{phrase}"'
    if (is_refused or is_brief) and (phrase := _first_in(said, words.DENIAL)):
        return f'denial page: "{phrase}"'
    titles = [part.strip(" .…!") for line in headlines for part in _TITLE_PARTS.split(line)]
    if (is_refused or is_brief) and (title := next((one for one in titles if one in words.CHALLENGE_TITLES), None)):
        return f'challenge page: "{title}"'
    has_widget = any(_is_captcha(node) for node in content.nodes)
    if has_widget and not has_own_form and (is_refused or len(content.text) < 200):
        return "the page holds nothing but a CAPTCHA"
    return None


def _is_captcha(node: Node) -> bool:
    names = f"{node.get('class', '')} {node.get('id', '')} {node.get('src', '')}".lower()
    is_passive = "badge" in names or "invisible" in names or node.get("data-size") == "invisible"
    return not is_passive and any(mark in names for mark in words.CAPTCHA_MARKS)


def is_login_page(document: Document) -> bool:
    """Whether the page asks for a login and offers little else. A login box in a header or a dialog does not count."""
    content = document.memo(_sparse_content)
    says_login = _first_in(_headlines(document), words.LOGIN) is not None
    path = split(document.url)[2].lower()
    at_login = not words.LOGIN_PATHS.isdisjoint(re.split(r"[/.]", path))
    if content is None:
        return says_login and at_login and any(node.get("type") == "password" for node in document.root.iter("input"))
    fields = {node.get("type", "text").lower() for node in content.nodes if node.tag == "input"}
    if _AMOUNT.search(content.text) and not at_login:
        return False
    if "password" in fields:
        return says_login or at_login or len(content.text) < 600
    return says_login and (at_login or ("email" in fields and len(content.text) < 400))


def is_consent_page(document: Document) -> bool:
    """Whether the page is a form that asks about cookies, in place of the page. A dialog over a page is not."""
    content = document.memo(_sparse_content)
    if content is None or _AMOUNT.search(content.text) or not _first_in([content.text], consent.TOPICS):
        return False
    fields = [node for node in content.nodes if node.tag in ("button", "input", "textarea") and _is_in_page_form(node)]
    if any(node.tag != "button" and node.get("type") not in ("submit", "hidden", "checkbox") for node in fields):
        return False
    labels = {_plain(text_of(node) or node.get("value", "")) for node in fields if node.get("type") != "hidden"}
    return not labels.isdisjoint(consent.REJECT + consent.ACCEPT)


def _is_in_page_form(node: Node) -> bool:
    around = list(node.iterancestors())
    return any(one.tag == "form" for one in around) and not any("dialog" in one.get("role", "") for one in around)


def gone_reason(document: Document) -> str | None:
    """Why this is a "not found" page, whatever its status and whatever it suggests instead."""
    title, headings = _title(document), _main_headings(document)
    for line in (*headings, *_TITLE_PARTS.split(title)[:2]):
        if _says_gone(line, words.NOT_FOUND + words.WITHDRAWN) and not _is_about_the_phrase(document):
            return f'the page says "{line.strip()}"'
    opening = _opening(document)
    is_gone = _says_gone(opening, words.NOT_FOUND)
    if not is_gone and _says_gone(opening, words.WITHDRAWN):
        # With no heading of its own, the page no longer shows the item that it speaks of.
        is_gone = all(_is_site_name(line, document) for line in (*headings, title) if line)
    return f'the page says "{opening}"' if is_gone else None


def _is_site_name(text: str, document: Document) -> bool:
    links = (link for link in islice(document.root.iter("a"), 30) if link.get("href") == "/")
    return any(_plain(text_of(link)) == text for link in links)


def _says_gone(line: str, phrases: tuple[str, ...]) -> bool:
    if code := _STATUS_CODE.fullmatch(line):
        return all(word in words.ERROR_WORDS for word in code.groups() if word)
    is_search = _first_in([_NOT_A_SEARCH.sub("", line)], words.SEARCH)
    return len(line) < 120 and "?" not in line and _first_in([line], phrases) is not None and not is_search


def _is_about_the_phrase(document: Document) -> bool:
    """An article on "module not found", or a shirt that says "404 not found"."""
    kinds = (node.get("content", "") for node in document.root.iter("meta") if node.get("property") == "og:type")
    if any("product" in kind for kind in kinds):
        return True
    if sum(len(text) for node in document.root.iter("p", "pre") if len(text := text_of(node)) > 120) > _BLOCK_TEXT:
        return True
    below = islice(dropwhile(lambda node: node.tag != "h1", _shown(document)), 1, 30)
    own = takewhile(lambda node: node.tag not in ("a", "h2", "h3", "li", "article", "img"), below)
    if any(_AMOUNT.search(node.text or "") for node in own):
        return True
    headings = _main_headings(document)
    return any((item.text("name") or "").lower() in headings for item in of_type(document, "Product", "Book"))


def is_unfinished(document: Document) -> bool:
    """Whether the main content still shows skeletons, a spinner or "Loading" where items will be."""
    content = document.memo(_sparse_content)
    if content is not None:
        waiting = (node for node in content.nodes if _says_loading(node) or _is_busy(node) or _is_placeholder(node))
        return any(not is_hidden(node, document) for node in waiting)
    if not any(mark in document.html for mark in ("aria-busy", "Skeleton", "Shimmer", *words.SKELETONS)):
        return False
    skeletons = 0
    for node in _shown(document):
        if _is_busy(node) and not is_hidden(node, document):
            return True
        if _SKELETON.search(node.get("class", "")) and _is_blank_beside_others(node) and not is_hidden(node, document):
            skeletons += 1
    return skeletons >= 3


def _is_busy(node: Node) -> bool:
    return node.get("aria-busy") == "true" and node.tag not in ("button", "img")


def _is_placeholder(node: Node) -> bool:
    names = node.get("class", "").lower()
    is_spinner = "spinner" in names or not words.SPINNERS.isdisjoint(names.split()) or node.get("role") == "progressbar"
    return (is_spinner or bool(_SKELETON.search(names))) and node.tag != "img" and _is_blank_beside_others(node)


def _is_blank_beside_others(node: Node) -> bool:
    """A shimmer behind a lazy image is not a missing item."""
    parent = node.getparent()
    near = node if parent is None or len(parent) > 3 else parent
    return next(near.iter("img"), None) is None and not text_of(node)


def _says_loading(node: Node) -> bool:
    text = (node.text or "").strip().lower()
    if len(text) > 40:
        return False
    return text.rstrip(". …") in words.LOADING or (text.endswith(("...", "…")) and text.startswith(words.LOADING))


def _first_in(texts: Iterable[str], phrases: tuple[str, ...]) -> str | None:
    return next((phrase for text in texts for phrase in phrases if phrase in text), None)


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())


def _title(document: Document) -> str:
    return _plain(document.root.findtext("head/title") or "")[:300]


def _main_headings(document: Document) -> list[str]:
    headings = islice(document.root.iter("h1"), 3)
    return [text for node in headings if not is_hidden(node, document) and (text := _plain(text_of(node))[:300])]


def _headlines(document: Document) -> list[str]:
    return [_title(document), *_main_headings(document)]


def _opening(document: Document) -> str:
    """The first line of the content after any "Oops!", unless it is the main heading."""
    for node in islice(_shown(document), 80):
        text = _plain(node.text or "") if node.tag in ("h1", "h2", "h3", "p", "div") else ""
        if node.tag == "h1" and text and _is_site_name(text, document):
            continue
        if len(text) > 2 and text.strip(" .!…") not in words.APOLOGIES:
            return text if node.tag != "h1" else ""
    return ""


def _shown(document: Document) -> Iterator[Node]:
    """The visible elements outside the site's header, footer, menus and dialogs, in order."""
    pending = [iter(document.root)]
    while pending:
        node = next(pending[-1], None)
        if node is None:
            pending.pop()
        elif node.tag not in _NEVER_SHOWN and node.tag not in _BOILERPLATE_TAGS and not _is_left_out(node):
            yield node
            pending.append(iter(node))


def _is_left_out(node: Node) -> bool:
    if node.tag in ("body", "main", "noscript"):
        return False
    names = f"{node.get('id', '')} {node.get('class', '').partition(' ')[0]}"
    is_boilerplate = bool(_BOILERPLATE_NAME.search(names)) and next(node.iter("h1", "main"), None) is None
    return is_boilerplate or hides(node)


def _sparse_content(document: Document) -> _Content | None:
    """None as soon as the page proves to have real content, which for most pages is at once."""
    main = next(document.root.iter("main"), None)
    if main is not None and next(islice(main.iter("a"), 2 * _BLOCK_LINKS, None), None) is not None:
        return None
    nodes, texts, outside_forms = [], [], []
    size = links = 0
    for node in _shown(document):
        nodes.append(node)
        links += node.tag == "a"
        own = [text for text in (node.text, *(child.tail for child in node)) if text and not text.isspace()]
        if own:
            texts.append(text := _plain(" ".join(own)))
            size += len(text)
            if next(node.iterancestors("form"), None) is None:
                outside_forms.append(text)
        if size > _BLOCK_TEXT or links > _BLOCK_LINKS:
            return None
    # The names that mark boilerplate can mislead, and long paragraphs are content wherever they stand.
    if sum(size for node in document.root.iter("p") if (size := len(text_of(node))) > 120) > 2 * _BLOCK_TEXT:
        return None
    return _Content(" ".join(texts), " ".join(outside_forms), nodes)
