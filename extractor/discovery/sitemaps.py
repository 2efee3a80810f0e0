"""A site's sitemaps, read after its lists: they tell what the lists missed, and the lists what they lack."""

from __future__ import annotations

import re
from collections import defaultdict
from urllib.parse import urlunsplit

from extractor.discovery.findings import PROBES, SITEMAPS, Findings, slug_of
from extractor.discovery.steps import Link, Step, UrlFilter
from extractor.dom.urls import same_site, split
from extractor.errors import PageRefused
from extractor.navigation import urls
from extractor.navigation.links import Topic, unwanted_kind
from extractor.navigation.sitemaps import LinkList, usual_sitemaps

MAX_NESTING = 5

_OF_ITEMS = {"product": re.compile(r"produ[ck]t(?!s?[-_]?(?:cat|tag|brand|review))"), "job": re.compile("job|vacanc")}
_OF_CATEGORIES = re.compile(r"categor|collection|product[-_]?cat")


def after_robots(findings: Findings, step: Step, url: str, named: list[str]) -> list[Link]:
    if not named:
        guess(findings, step, usual_sitemaps(url))
    return [link_to(step, sitemap, url) for sitemap in named]


def link_to(step: Step, sitemap: str, named_by: str) -> Link:
    return step.to(sitemap, "sitemap", source="sitemap", data={"site": named_by})


def guess(findings: Findings, step: Step, places: list[str]) -> None:
    """Try the usual places, one after the other."""
    data = {"site": next(iter(places), ""), "guesses": places[1:]}
    findings.hold(SITEMAPS, [step.to(url, "sitemap", source="sitemap", data=data) for url in places[:1]])


def parts_of(step: Step, index: LinkList, topic: Topic) -> list[Link]:
    """The sitemaps of an index that may name items or categories."""
    depth = step.data.get("depth", 0) + 1
    if depth > MAX_NESTING:
        raise PageRefused(f"sitemaps are nested more than {MAX_NESTING} deep")
    parts = worth_reading(step, index.urls, topic)
    if any(_is_of_items(url, topic) for url in parts):
        of_categories = (url for url in index.urls if _OF_CATEGORIES.search(_name(url)))
        parts += [url for url in of_categories if not _is_other_language(url, step)]
    return [step.to(url, "sitemap", data={"site": step.data["site"], "depth": depth}) for url in parts]


def worth_reading(step: Step, sitemaps: list[str], topic: Topic) -> list[str]:
    """Those that may name items. Where some are called the items', the rest do not."""
    own = [url for url in sitemaps if not _is_other_language(url, step)]
    return [url for url in own if _is_of_items(url, topic)] or own


def sort_out(
    findings: Findings, step: Step, sitemap: str, found: list[str], topic: Topic, wanted: UrlFilter
) -> list[Link]:
    """Follow the URLs that look like those of items which no list had, and hold the other unknown ones back."""
    found = _on_this_site(findings, found, step.data["site"])
    patterns = {pattern for (pattern,) in findings.counts().under("items at")}
    is_known, is_like_listed = findings.has_items_at(found), findings.are_listed_like(found)
    if topic == "job":  # Postings in several places share their slug.
        signs = zip(findings.has_items_exactly_at(found), is_known, is_like_listed, strict=True)
        is_known = [exactly if alike else known for exactly, known, alike in signs]
    both = [url for url, known in zip(found, is_known, strict=True) if known]
    findings.count(("in both",), both if topic == "job" else map(slug_of, both))
    links, left_out, held = [], [], defaultdict(list)
    for url, known, alike in zip(found, is_known, is_like_listed, strict=True):
        if known or urls.is_home(url):
            continue
        pattern = urls.pattern_of(url)
        reason = _reason_to_leave(url, step, topic, is_like_listed=alike and pattern != "/*") or wanted.refusal(url)
        if reason:
            left_out.append((url, reason, pattern if reason != "another site" else split(url)[1]))
        elif pattern in patterns or _is_of_items(sitemap, topic) or (topic == "product" and urls.item_name(url)[1]):
            links.append(step.to_probe(url, ""))
        else:
            held[f"{pattern} in a sitemap"].append(step.to_probe(url, f"{pattern} in a sitemap"))
    findings.leave_out(left_out)
    for group, probes in held.items():
        is_followed = findings.recall("followed", [probe.step.owner for probe in probes])
        findings.hold((PROBES, group), (probe for probe, seen in zip(probes, is_followed, strict=True) if not seen))
    return links


def _on_this_site(findings: Findings, found: list[str], site: str) -> list[str]:
    """A sitemap may still name the site's former host, or that of its test copy. Its paths are then the lists'."""
    if any(same_site(url, site) for url in found):
        return found
    moved = [urlunsplit((*split(site)[:2], *split(url)[2:])) for url in found]
    return moved if 2 * sum(findings.has_items_at(moved)) > len(moved) else found


def _reason_to_leave(url: str, step: Step, topic: Topic, *, is_like_listed: bool) -> str:
    if not same_site(url, step.data["site"]):
        return "another site"
    if step.top and not urls.is_below(url, step.top):
        return "outside the seed"
    if urls.acts(url):
        return "action"
    kind = urls.kind_of_page(url)
    if is_like_listed and kind != "file" and not urls.language_asked(url):
        return ""  # Its folder, such as "/uk/" or "/legal/", is then a category.
    return "language" if _is_other_language(url, step) else unwanted_kind(kind, topic)


def _is_other_language(url: str, step: Step) -> bool:
    asked = urls.language_asked(url) if step.language else ""
    return urls.locale_of(url) not in ("", step.locale, step.language) or asked not in ("", step.language)


def _is_of_items(sitemap: str, topic: Topic) -> bool:
    return topic in _OF_ITEMS and bool(_OF_ITEMS[topic].search(_name(sitemap)))


def _name(sitemap: str) -> str:
    return "?".join(split(sitemap)[2:4]).lower()
