"""A run as one HTML file that needs no script, no network and no other file."""

from __future__ import annotations

from collections import Counter
from importlib import resources
from itertools import chain, zip_longest
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined

from extractor.history.changes import KINDS, LABELS, Change
from extractor.history.identity import meta_of, roles_of
from extractor.reports import diff_formats, sections
from extractor.reports.assessment import Assessment
from extractor.reports.charts import charts_of
from extractor.reports.diff import compare_items
from extractor.reports.display import counted, duration, one_line
from extractor.reports.profile import SAMPLES, Profile, SiteProfile
from extractor.reports.snapshot import RunSnapshot
from extractor.state.runs import Record, Run

MAX_SITES_SHOWN = 100
CHANGES_OF_A_KIND = 3


def render_report(found: Assessment) -> str:
    """The report of a run, with its warnings and changes against the previous one."""
    run, profile, before = found.run, found.profile, found.before
    vanished = dict.fromkeys(before.sites if before and not run.rerun_of else (), SiteProfile())
    sites = sorted((vanished | profile.sites).items(), key=lambda pair: -pair[1].items)
    samples = _samples(profile)
    fields = list(run.fields) or [name for name in chain.from_iterable(samples[:1]) if name != "_meta"]
    change_counts, changes = _changes(run, found.previous) if found.previous else (Counter(), [])
    page = _environment().get_template("report.html")
    return page.render(
        vars(found),
        pages=sections.Pages(run.pages()),
        rejects=sections.Rejects(run.rejects()),
        sites=sites[:MAX_SITES_SHOWN],
        fields=[name for name in fields if _is_filled(name, profile) or (before and _is_filled(name, before))],
        empty_fields=[name for name in fields if not _is_filled(name, profile)],
        samples=samples,
        sample_fields=[name for name in fields if any(item.get(name) is not None for item in samples)],
        title_field=roles_of(tuple(fields)).title,
        change_counts=change_counts,
        changes=changes,
        costs=sections.model_costs(run.stats),
        charts=charts_of(run.samples()),
    )


def _is_filled(name: str, profile: Profile) -> bool:
    return any(site.filled[name] for site in profile.sites.values())


def _samples(profile: Profile) -> list[Record]:
    """Taken from each site in turn."""
    rounds = zip_longest(*(site.samples for site in profile.sites.values()))
    return [item for item in chain.from_iterable(rounds) if item is not None][:SAMPLES]


def _changes(run: Run, previous: Run) -> tuple[Counter[str], list[Change]]:
    """Their counts, and the first few of each kind."""
    shown: dict[str, list[Change]] = {name: [] for name in (*LABELS, *KINDS)}
    with compare_items(RunSnapshot(previous), RunSnapshot(run)) as diff:
        for change in diff.changes():
            if len(of_its_kind := shown[diff_formats.headline(change)]) < CHANGES_OF_A_KIND:
                of_its_kind.append(change)
    return diff.counts, list(chain.from_iterable(shown.values()))


def _environment() -> Environment:
    folder = resources.files("extractor.reports") / "templates"
    environment = Environment(
        loader=FunctionLoader(lambda name: (folder / name).read_text(encoding="utf-8")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        line=one_line,
        number=_number,
        percent=_percent,
        dollars=_dollars,
        counted=counted,
        duration=duration,
        meta=meta_of,
        headline=diff_formats.headline,
        details=diff_formats.details,
    )
    environment.tests["web_url"] = lambda value: isinstance(value, str) and value.startswith(("http://", "https://"))
    return environment


def _number(value: Any) -> str:
    return f"{value:,.0f}" if isinstance(value, int | float) else "–"


def _percent(share: float) -> str:
    """Never rounds a gap away, nor a last value."""
    return ">99%" if 0.99 < share < 1 else "<1%" if 0 < share < 0.01 else f"{share:.0%}"


def _dollars(value: Any) -> str:
    if not isinstance(value, int | float):
        return "–"
    return f"${value:.4f}" if 0 < value < 0.1 else f"${value:,.2f}"
