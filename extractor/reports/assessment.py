"""Whether a run's data can be trusted: what the report opens with, and what a notification says."""

from __future__ import annotations

from extractor.reports import sections
from extractor.reports.display import counted
from extractor.reports.profile import Profile
from extractor.reports.warnings import compare_profiles
from extractor.state.runs import Run


class Assessment:
    """`tone` is "good", "warn" or "bad", and `headline` says why. `warnings` are against the previous run."""

    def __init__(self, run: Run, previous: Run | None) -> None:
        self.run, self.previous = run, previous
        self.profile = Profile(run.items())
        self.before = Profile(previous.items()) if previous else None
        self.warnings = compare_profiles(self.profile, self.before, run) if self.before else []
        self.seeds, self.events = sections.Seeds(run.seeds()), sections.Events(run.events())
        self.tone, self.headline = self._verdict(run)

    def _verdict(self, run: Run) -> tuple[str, str]:
        if not run.finished:
            return "bad", "This run has not finished: it is still going, or it was killed"
        if run.exit_status in (1, 2):
            return "bad", "This run failed, or did not deliver its output"
        if not (self.profile.items or run.item_count):
            return "bad", "This run found no items"
        total, gone, bad_rows = self.seeds.total, self.seeds.verdicts["gone"], self.events.kinds["bad_seed"]
        unfinished = total - self.seeds.verdicts["complete"] - gone
        problems = [f"{unfinished:,} of {counted(total, 'seed')} incomplete"] if unfinished else []
        problems += [f"{counted(gone, 'seed')} gone"] if gone else []
        problems += [f"{counted(bad_rows, 'row')} of the seeds unusable"] if bad_rows else []
        problems += [f"{counted(len(self.warnings), 'warning')} against the previous run"] if self.warnings else []
        if problems or not total:
            return "warn", f"Check before use: {', '.join(problems) or 'no seed has a verdict'}"
        if run.exit_status == 3:
            return "warn", "Check before use: the crawl stopped before all seeds were read"
        return "good", "The seed is complete" if total == 1 else f"All {total:,} seeds are complete"
