"""What a page means to the crawl of its site: which links to follow or hold back, and whether to take its items."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from extractor.discovery import catalogue, sitemaps
from extractor.discovery.findings import (
    BROAD,
    CATEGORIES,
    FEATURED,
    LETTERS,
    PAGES,
    PROBES,
    SITEMAPS,
    SUBCATEGORIES,
    Findings,
)
from extractor.discovery.steps import Link, Step, UrlFilter
from extractor.dom.document import Document
from extractor.dom.urls import same_site, site_of
from extractor.extractors.result import Reading
from extractor.extractors.variants.page import find_variants
from extractor.navigation import urls
from extractor.navigation.links import SiteLink, Topic
from extractor.navigation.pages import (
    SitePage,
    alphabet_of,
    broad_lists,
    has_empty_menu,
    has_menu_button,
    is_blank,
    is_prose,
    is_translation,
    is_under,
    may_draw_menu,
    may_stand_in,
)
from extractor.pagination.extent import empty_notice
from extractor.records.links import canonical_link, is_product_url

MAX_IDLE = 5
"""Pages in a row with no new item, after which even a link that looks like a category must prove itself."""
MAX_IDLE_AFTER_PROBE = 2


@dataclass(slots=True)
class Visit:
    links: list[Link]
    """To follow now."""
    instead: str = ""
    """What the page is, if its items are not to be taken."""


class PageJudge:
    """Judges the first page of each list, and each page that turns out to be none."""

    def __init__(self, findings: Findings, step: Step, topic: Topic, wanted: UrlFilter) -> None:
        self._findings, self._step, self._topic, self._wanted = findings, step, topic, wanted

    def visit(self, document: Document, reading: Reading, page: SitePage) -> Visit:
        step = self._step
        if reason := self._reason_to_leave(document):
            self._findings.leave_out([(document.url, reason, urls.pattern_of(document.url))])
            return Visit([], f"it is left out: {reason}")
        if step.kind == "sample":
            catalogue.note_sample(self._findings, step, document, reading if page.has_items else Reading("other"))
            return Visit([], "it was read to check the catalogue")
        if step.kind == "featured":
            return Visit([])
        if step.kind == "menu":
            return Visit(self._follow(document, page, is_fruitful=True), "it was rendered for its menu")
        instead, is_fruitful = self._judge_items(document, reading, page)
        if page.role == "item" and not instead:  # No list had it, so its category may be unknown too.
            page = replace(page, links=[link for link in page.links if link.place == "trail"])
        return Visit(self._follow(document, page, is_fruitful=is_fruitful) if page.links else [], instead)

    def further_page(self, url: str, next_url: str) -> None:
        """Tiles may go on over several pages. They are read for as long as those lead to new items."""
        group = f"further pages of {urls.pattern_of(url).partition('?')[0]}"
        if not self._wanted.refusal(next_url):
            self._findings.hold((PROBES, group), self._unseen("held", [self._step.to_probe(next_url, group)]))

    def start(self, document: Document, page: SitePage, *, may_render: bool, is_rendered: bool) -> list[Link]:
        """What the root adds: the sitemaps for later, the platform's catalogue, and a look at its menu in a browser."""
        findings, step = self._findings, self._step
        findings.count(("root",))
        findings.hold(SITEMAPS, [step.to(document.resolve("/robots.txt") or "", "robots")])
        named = map(document.resolve, document.root.xpath("//link[@rel='sitemap']/@href[contains(., '.xml')]"))
        if not step.top:
            findings.hold(SITEMAPS, (sitemaps.link_to(step, url, document.url) for url in named if url))
        links = []
        if self._topic == "product" and not (step.top or self._wanted):
            links += catalogue.start(findings, step, document, [link.url for link in page.categories])
        if not step.top and may_draw_menu(document, page) and (not is_rendered or has_menu_button(document)):
            if may_render:
                links.append(step.to(document.url, "menu", data={"is_empty": has_empty_menu(document)}))
            elif has_empty_menu(document):
                findings.count(("menu unseen", "a script draws the menu, and the page was not rendered"))
        if page.is_featured or has_menu_button(document):
            findings.count(("has more",))
        return links

    def _reason_to_leave(self, document: Document) -> str:
        step = self._step
        language = document.language[:2]
        is_foreign = bool(language) and step.language not in ("", language)
        if is_foreign and (urls.locale_of(document.url) != step.locale or is_translation(document, step.language)):
            return "language"
        if step.check and is_under(document, step.top) in ((False,) if step.check == "doubt" else (False, None)):
            return "outside the seed"
        return ""

    # The page's items

    def _judge_items(self, document: Document, reading: Reading, page: SitePage) -> tuple[str, bool]:
        """What the page is if its items are not to be taken, and whether it has new ones."""
        step, findings = self._step, self._findings
        has_entrance = self._topic == "job" and page.role == "home" and any(one.is_entrance for one in page.links)
        items = items_of(reading) if page.has_items and not has_entrance else []
        if reading.kind == "detail" and not (_is_item(reading, self._topic, page) or self._is_among_items(document)):
            items = []
        if reading.kind == "detail" and step.kind == "category" and urls.is_section_or_notice(document.url):
            items = []
        if step.kind == "category" and page.role == "list" and may_stand_in(document, page):
            why = "it only puts some items forward, under another heading than its own"
            findings.doubt_if_fruitful(urls.pattern_of(document.url), f"{document.url}: {why}")
        can_wait = all("url" in item for item in items) or not findings.number("catalogue started")
        if items and reading.kind == "listing" and not page.is_list and can_wait:
            again = step.to(document.url, "featured", source="featured")
            shown = (item.get("url", document.url) for item in items)
            featured = (url for url in shown if not self._wanted.refusal(url))
            findings.hold((FEATURED, document.url), (replace(again, url=url) for url in featured))
            if findings.number("catalogue started"):
                catalogue.note_prices(findings, reading)
            return "it leads to categories, and only puts some items forward", False
        if not items:
            if page.role in ("home", "hub"):
                return "it leads to categories", False
            is_promised = self._topic == "product" and is_product_url(document.url) and not empty_notice(document)
            if reading.shortfall or is_promised or is_blank(document, page):
                why = reading.shortfall or "it shows no items, and does not say that it has none"
                findings.doubt_if_fruitful(urls.pattern_of(document.url), f"{document.url}: {why}")
            return "it is neither a list nor an item", False
        if reading.kind == "detail" and step.kind == "probe":
            if self._is_known_variant(document, reading):
                return "it is a variant of a product that a list has shown", False
            if self._is_other_url(document, items[0]):
                findings.count(("in both",), [document.url] * (step.source == "sitemap"))
                return "it is another URL of an item that a list has shown", False
        is_fruitful = any(new_items(findings, step, items, self._wanted))
        if is_fruitful or step.kind != "probe":
            findings.count(("fruitful", urls.pattern_of(document.url)))
        is_read_on = is_fruitful or (step.kind != "probe" and reading.kind != "detail")
        if page.is_paged and page.is_list and not is_read_on:
            findings.leave_out([(document.url, "nothing new on its first page", urls.pattern_of(document.url))])
        return ("" if is_read_on else "it has nothing new"), is_fruitful

    def _is_among_items(self, document: Document) -> bool:
        """Whether the page is in a folder where the lists' items are."""
        pattern = urls.pattern_of(document.url)
        return pattern.strip("/*") != "" and bool(self._findings.number("items at", pattern))

    def _is_other_url(self, document: Document, item: Mapping[str, Any]) -> bool:
        """A sitemap may name all items in another form than the lists do, such as by their ids or as AMP pages."""
        findings, pattern, own = self._findings, urls.pattern_of(document.url), canonical_link(document)
        if findings.are_listed_like([document.url])[0]:
            return False
        if own and urls.pattern_of(own) != pattern and findings.has_items_exactly_at([own])[0]:
            return True
        return findings.was_listed(item)

    def _is_known_variant(self, document: Document, reading: Reading) -> bool:
        """A sitemap names each variant's own page, where the lists show their product once."""
        if self._topic != "product" or not reading.records[0].values.get("variant_count"):
            return False
        return any(self._findings.has_items_at(list(find_variants(document, reading.records[0]).linked)))

    # Its links

    def _follow(self, document: Document, page: SitePage, *, is_fruitful: bool) -> list[Link]:
        step, findings = self._step, self._findings
        idle = 0 if is_fruitful or step.kind == "root" else step.idle + 1
        is_trusted = idle <= (MAX_IDLE_AFTER_PROBE if step.probe else MAX_IDLE) and (
            step.kind == "root" or not is_prose(document)
        )
        trusted: list[Link] = []
        held: dict[tuple[str, ...], list[Link]] = defaultdict(list)
        left_out, letters = [], alphabet_of(page.links)
        for one in page.links:
            reason, changes = self._admit(one, page, document.url)
            if reason:
                is_named = reason == "another site" or (step.kind == "root" and one.place == "menu")
                left_out.append((one.url, reason, one.url if is_named else one.pattern))
            elif (
                one.is_category
                and (is_trusted or (one.place == "menu" and idle <= MAX_IDLE))
                and changes.get("check") != "prove"
            ):
                trusted.append(step.to(one.url, "category", idle=idle, **changes))
            else:
                is_own = step.kind in ("root", "menu") and not step.top
                is_own = is_own and (not page.is_list or (one.is_plain and not page.is_paged))
                name = "" if is_own else self._group_of(one) if page.is_list else one.pattern
                name = LETTERS if name and one.url in letters else name
                held[(PROBES, name) if name else PAGES].append(step.to_probe(one.url, name, **changes))
        findings.leave_out(left_out)
        trusted = self._unseen("followed", trusted)
        for group, links in held.items():
            is_followed = findings.recall("followed", [link.step.owner for link in links])
            findings.hold(
                group, self._unseen("held", [one for one, seen in zip(links, is_followed, strict=True) if not seen])
            )
        if step.kind not in ("root", "menu"):
            return trusted
        # The first list to show an item gives it its category, so the narrow ones are read first.
        broad = broad_lists(page.categories)
        findings.hold(BROAD, (link for link in trusted if link.url in broad))
        trusted = [link for link in trusted if link.url not in broad]
        if findings.number("catalogue started"):
            findings.hold(CATEGORIES, trusted)
            return []
        return trusted

    def _group_of(self, link: SiteLink) -> str:
        """Links that are tried together. A filter's name comes again on other lists, and a subcategory's seldom."""
        if link.is_child and link.place != "filter" and link.pattern == "./*":
            (is_first,) = self._findings.first("child", [urls.folders_of(link.url)[-1]], self._step.owner)
            return f"{SUBCATEGORIES} in {link.box}" if is_first else link.pattern
        return link.pattern

    def _unseen(self, space: str, links: list[Link]) -> list[Link]:
        """A menu is on every page, and need not pass through the scheduler each time."""
        is_first = self._findings.first(space, [link.step.owner for link in links], self._step.owner)
        return [link for link, first in zip(links, is_first, strict=True) if first]

    def _admit(self, link: SiteLink, page: SitePage, here: str) -> tuple[str, dict[str, Any]]:
        """Why a link is left out; or else what is to be different about its step."""
        top = self._step.top
        if reason := link.left_out or self._wanted.refusal(link.url):
            if reason == "exclude" and link.is_category:
                self._findings.count(("category excluded",))
            return reason, {}
        if not same_site(link.url, here):
            is_related = site_of(link.url).endswith(f".{site_of(here)}")
            is_home = urls.is_home(link.url)
            return ("", {"top": "" if is_home else link.url}) if is_related and not top else ("another site", {})
        if self._topic == "job" and link.is_entrance:
            return "", {"top": link.url}
        if self._topic == "job" and page.role == "home" and any(one.is_entrance for one in page.links):
            return "outside the careers pages", {}
        if not top or link.is_child or urls.is_below(link.url, top):
            return "", {}
        if link.place == "tile" or (link.place == "content" and link.is_category and not page.is_list):
            return "", {"check": "doubt"} if page.is_list else {"top": link.url}
        # A flat list of categories beside the page's own may be its children, or its siblings.
        may_be_child = link.is_local and link.place != "filter" and not any(one.is_child for one in page.categories)
        return ("", {"check": "prove"}) if may_be_child and link.place != "trail" else ("outside the seed", {})


def items_of(reading: Reading) -> list[Mapping[str, Any]]:
    """The values of a page's items; of an entry, its URL alone."""
    return [record.values for record in reading.records] or [{"url": url} for url in reading.entries]


def new_items(findings: Findings, step: Step, items: Sequence[Mapping[str, Any]], wanted: UrlFilter) -> list[bool]:
    """For each item, whether it is wanted and no other list of the seed has shown it."""
    refuses = wanted.refusal if step.kind == "featured" else wanted.excludes
    is_wanted = [not refuses(item.get("url") or "") for item in items]
    if step.kind == "featured":  # A card with no link is known by its name and price.
        is_wanted = [
            keep and ("url" in item or not findings.was_listed(item))
            for item, keep in zip(items, is_wanted, strict=True)
        ]
    kept = [item for item, keep in zip(items, is_wanted, strict=True) if keep]
    is_new = findings.claim(kept, step.owner, step.source)
    if step.source != "sitemap" or len(kept) > 1:
        findings.note_listed(kept)
    if any(is_new):
        _note_fruit(findings, step, (item["url"] for item in kept[:1] if item.get("url")))
    answers = iter(is_new)
    return [keep and next(answers) for keep in is_wanted]


def _note_fruit(findings: Findings, step: Step, item_urls: Iterable[str]) -> None:
    if step.probe:
        findings.count(("new", step.group), [step.probe])
    for url in item_urls:
        findings.count(("items at", urls.pattern_of(url)))
        if step.top and urls.is_below(url, step.top):
            findings.count(("items below the top",))


def _is_item(reading: Reading, topic: Topic, page: SitePage) -> bool:
    """Any page with a heading and some text can be read as an article. One that no list has named must show more."""
    values = reading.records[0].values if reading.records else {}
    if page.role == "home" and not reading.confident:
        return False
    return "date_published" in values if topic == "article" else reading.confident or "price" in values
