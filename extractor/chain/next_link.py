"""Letting the model choose the next page's link, once for each template."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from extractor.dom.document import Document
from extractor.dom.urls import site_of, split, template_of
from extractor.llm import prompts
from extractor.llm.client import ModelClient
from extractor.llm.errors import BadReply, ModelError
from extractor.pagination import Link, Paging
from extractor.state.sites import SiteStore

VERSION = 1
NAME = "next-links"

MAX_QUESTIONS = 2
"""For one template. The first may have been about a list of a single page."""
_MAX_TEMPLATES = 200
_NUMBER = re.compile(r"\d{1,9}")

Choices = dict[str, Any]
"""For a template: "next", the wording of the right link; "passed_over", the others'; "asked", a count."""


class NextLinks:
    """What the model said about each template's links."""

    def __init__(self, client: ModelClient, store: SiteStore) -> None:
        self._client = client
        self._store = store
        self._sites: dict[str, dict[str, Choices]] = {}

    async def choose(self, document: Document, paging: Paging) -> str | None:
        """One of the candidates, or None. If the model cannot say, the rules' own guess stands."""
        site, template = site_of(document.url), template_of(document.url)
        if _is_open(self._sites.get(site, {}).get(template), paging):
            async with self._store.lock(site, NAME):
                await self._learn(site, template, document.url, paging)
        choices = self._sites[site].get(template, {})
        if alike := [link for link in paging.candidates if _wording(link) == choices.get("next")]:
            return _nearest_ahead(document.url, alike)
        return paging.next_url

    async def _learn(self, site: str, template: str, url: str, paging: Paging) -> None:
        stored = self._store.load(site, NAME) or {"version": VERSION}
        known = self._sites[site] = self._sites.get(site, {}) | _templates(stored)
        if not _is_open(known.get(template), paging) or len(known) >= _MAX_TEMPLATES:
            return
        choices = known.setdefault(template, {"next": None, "passed_over": [], "asked": 0})
        choices["asked"] += 1
        try:
            link = await self._ask(site, url, paging.candidates)
        except ModelError:
            self._client.count(site, "next_link_failures")
            return
        choices["next"] = link and _wording(link)
        choices["passed_over"] = sorted(
            {*choices["passed_over"], *map(_wording, paging.candidates)} - {choices["next"]}
        )
        if stored.get("version") == VERSION:
            self._store.save(site, NAME, {"version": VERSION, "templates": known})

    async def _ask(self, site: str, url: str, links: Sequence[Link]) -> Link | None:
        question = prompts.about_next_link(_local(url), [(link.text, _local(link.url)) for link in links])
        numbers = [str(number) for number in range(len(links) + 1)]

        def is_valid(answer: Any) -> bool:
            return isinstance(answer, dict) and answer.get("next") in numbers

        if not is_valid(answer := await self._client.ask(site, question, keep=is_valid)):
            raise BadReply("the model named no link of the page")
        return [None, *links][int(answer["next"])]


def _templates(stored: dict[str, Any]) -> dict[str, Choices]:
    templates = stored.get("templates") if stored.get("version") == VERSION else None
    whole = {}
    for template, choices in templates.items() if isinstance(templates, dict) else ():
        match choices:
            case {"next": str() | None, "passed_over": list(passed), "asked": int()}:
                whole[template] = choices | {"passed_over": list(map(str, passed))}
    return whole


def _is_open(choices: Choices | None, paging: Paging) -> bool:
    """Whether there is anything left to ask about this page's links."""
    if choices is None:
        return True
    has_new = any(_wording(link) not in choices["passed_over"] for link in paging.candidates)
    return choices["next"] is None and choices["asked"] < MAX_QUESTIONS and has_new


def _wording(link: Link) -> str:
    """The link's words; for an icon, the shape of its URL."""
    return _NUMBER.sub("#", link.text.casefold().strip() or _local(link.url))[:120]


def _nearest_ahead(url: str, links: Sequence[Link]) -> str | None:
    """Of links that read alike, such as page numbers, the one whose URL counts up least from this page's."""
    here = _numbers(url)
    if len(links) == 1 and links[0].text.strip() and not _NUMBER.search(links[0].text):
        return links[0].url
    ahead = [link for link in links if _numbers(link.url) > here]
    return min(ahead, key=lambda link: _numbers(link.url)).url if ahead else None


def _numbers(url: str) -> tuple[int, list[int]]:
    """A first page often has one number fewer than the rest."""
    numbers = [int(number) for number in _NUMBER.findall(_local(url))]
    return len(numbers), numbers


def _local(url: str) -> str:
    _, _, path, query, fragment = split(url)
    return (path or "/") + (f"?{query}" if query else "") + (f"#{fragment}" if fragment else "")
