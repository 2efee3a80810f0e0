"""What a whole site's scripts have been seen to do, so that not each shape of URL is rendered to find out."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import islice

from extractor.dom.document import Document
from extractor.dom.tree import is_inside
from extractor.extraction.hints import DRAWN, EMPTY, SHELL, Hint, can_draw
from extractor.extraction.result import PageResult
from extractor.extractors.blocks import is_unfinished

_MAX_SCRIPTS = 1_000


@dataclass(slots=True)
class SiteScripts:
    """It excuses nothing once any page of the site has needed the browser."""

    idle: set[int] = field(default_factory=set)
    """They ran on a page with items, and changed none."""
    beside_lists: set[int] | None = None
    """They are on pages whose lists are served. None until there is such a page."""
    draws_items: bool = False

    def note_rendered(self, plain: PageResult, *, showed_more: bool) -> None:
        self.draws_items |= showed_more
        if plain.reading.count and not showed_more and len(self.idle) < _MAX_SCRIPTS:
            self.idle |= plain.document.memo(_scripts_of)

    def note_served(self, result: PageResult) -> None:
        known = self.beside_lists or set()
        if result.is_list and result.reading.count and len(known) < _MAX_SCRIPTS:
            self.beside_lists = known | result.document.memo(_scripts_of)

    def unanswered(self, hints: list[Hint], document: Document, *, is_guess: bool) -> list[Hint]:
        """`is_guess` says that nothing speaks for the page being a list, so it may well be empty."""
        if self.draws_items or not hints:
            return hints
        scripts, answered = document.memo(_scripts_of), set()
        if scripts <= self.idle:
            answered.add(DRAWN)
        if self.beside_lists is not None and scripts <= self.beside_lists and not is_unfinished(document):
            answered |= {EMPTY, SHELL} if is_guess or _has_own_links(document) else {EMPTY}
        return [hint for hint in hints if hint not in answered]


def _scripts_of(document: Document) -> set[int]:
    """Linked scripts, frames, and the inline scripts that can draw. The others, such as a tracker's, differ by page."""
    nodes = (node for node in document.root.iter("script", "iframe") if "json" not in node.get("type", ""))
    return {hash(node.get("src") or node.text) for node in nodes if node.get("src") or can_draw(node.text or "")}


def _has_own_links(document: Document) -> bool:
    links = (link for link in document.root.iter("a") if not is_inside(link, "header", "nav", "footer", "aside"))
    return len(list(islice(links, 2))) > 1
