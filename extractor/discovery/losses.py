"""What it means for a site's crawl that one of its pages or files could not be read."""

from __future__ import annotations

from extractor.discovery import catalogue, sitemaps
from extractor.discovery.findings import SUBCATEGORIES, Findings
from extractor.discovery.steps import Step
from extractor.extraction.triage import LOGIN_WALL
from extractor.navigation import urls
from extractor.navigation.sitemaps import usual_sitemaps
from extractor.state.request_state import PageOver


def is_loss(findings: Findings, step: Step, url: str, over: PageOver) -> bool:
    """Whether the page makes its seed partial. Where it does not, the findings say what became of it."""
    if step.kind == "catalogue":
        catalogue.give_up(findings, step, over.reason)
    elif step.kind == "robots":
        sitemaps.guess(findings, step, usual_sitemaps(url))
    elif step.kind == "sitemap":
        if over.outcome == "extracted" or not (over.verdict == "gone" or "guesses" in step.data):
            return True
        sitemaps.guess(findings, step, step.data.get("guesses", []))
    elif step.kind == "menu":
        if step.data["is_empty"]:
            findings.count(("menu unseen", f"a script draws the menu, and it could not be rendered: {over.reason}"))
    elif step.kind != "sample":
        pattern = urls.pattern_of(url)
        if over.verdict not in ("gone", None) and _should_have_items(findings, step, url, over):
            return True
        findings.leave_out([(url, "gone" if over.verdict == "gone" else over.outcome, pattern)])
        if over.verdict not in ("gone", None):
            findings.doubt_if_fruitful(pattern, f"{url}: {over.reason}")
    return False


def _should_have_items(findings: Findings, step: Step, url: str, over: PageOver) -> bool:
    """A menu also leads to pages for members, and to some that robots.txt forbids. Those are no categories."""
    if over.outcome == "extracted" or step.kind == "featured" or urls.names_category(url):
        return True
    if step.kind == "category":
        return over.outcome != "disallowed" and over.reason != LOGIN_WALL
    is_subcategory = step.group.startswith(SUBCATEGORIES) and over.outcome == "failed"
    return is_subcategory or (step.source == "sitemap" and not step.group)
