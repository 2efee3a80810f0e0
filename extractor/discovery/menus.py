"""Opening the menus of a rendered page, whose links may not exist until then."""

from __future__ import annotations

from collections.abc import AsyncIterator
from dataclasses import replace

from extractor.discovery.findings import Findings
from extractor.dom.document import Document, Node
from extractor.dom.text import text_of
from extractor.extractors.result import Reading
from extractor.navigation.links import SiteLink, Topic, site_links
from extractor.navigation.pages import has_empty_menu, menu_buttons
from extractor.net.pace import Pace
from extractor.state.request_state import RequestState

MAX_CLICKS = 40


async def opened_menus(state: RequestState, pace: Pace, findings: Findings) -> AsyncIterator[Document]:
    """The page after each click that changed it. One menu may close another, so each is shown in its turn."""
    steps = state.steps
    clicked: set[str] = set()
    while steps:
        url = steps.view.document.url
        # The newest buttons come first, since they go again with the menu that holds them.
        buttons = {_label(node): node for node in menu_buttons(steps.view.document)}
        if (label := next((one for one in reversed(buttons) if one not in clicked), None)) is None:
            return
        if len(clicked) == MAX_CLICKS:
            if has_empty_menu(steps.view.document):
                findings.count(("menu unseen", f"the menu was not all open after {MAX_CLICKS} clicks"))
            return
        clicked.add(label)
        await pace.wait_turn(url, state.touch)
        view = await steps.click(buttons[label])
        state.touch()
        if view.document.url != url:
            return
        if view.changed:
            yield view.document


def new_links(opened: Document, closed: Document, topic: Topic) -> list[SiteLink]:
    """What a click has brought is a menu's entry, wherever in the page it was put."""
    before = {link.url for link in site_links(closed, Reading("other"), topic)}
    return [
        replace(link, place="menu") for link in site_links(opened, Reading("other"), topic) if link.url not in before
    ]


def _label(button: Node) -> str:
    return button.get("id") or text_of(button) or button.get("aria-label") or ""
