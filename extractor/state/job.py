"""Opening a job's stores: this process's SQLite file, and Redis where workers share the job."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel
from scrapy.crawler import Crawler

from extractor.arguments import Arguments, Schemas
from extractor.checked import Checked
from extractor.components import shared
from extractor.configuration import state_folder
from extractor.errors import InputError
from extractor.llm.budget import Ledger, Spent
from extractor.schemas.fields import derived_fields
from extractor.state import runs
from extractor.state.database import Database
from extractor.state.distributed import check_call, is_distributed, join_job
from extractor.state.findings import FindingStore, SqliteFindings
from extractor.state.frontier import Frontier
from extractor.state.record import RunRecord, new_run_id, now
from extractor.state.rerun import Rerun
from extractor.state.sites import FileSiteStore, SiteStore
from extractor.state.sqlite_frontier import SqliteFrontier


class JobLedger:
    """What the model has cost, kept with the job so that a cap holds across resumes."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def spent(self) -> Spent:
        return Spent(*self._database.get("spent") or ())

    def add(self, tokens: int, dollars: float) -> None:
        before = self.spent()
        self._database.put("spent", [before.tokens + tokens, before.dollars + dollars])


class Job:
    frontier: Frontier
    findings: FindingStore
    sites: SiteStore
    ledger: Ledger
    shared_name = ""
    """Where workers share the job, a name that they all know it by and that no other job has."""

    def __init__(self, crawler: Crawler, arguments: Arguments, schema: type[BaseModel] | None, rerun: Rerun) -> None:
        settings, given = crawler.settings, Checked(crawler.settings)
        check_call(settings, arguments)
        run, state = _describe(crawler.spidercls.name, schema, arguments, rerun.earlier), state_folder(settings)
        self.database = Database(rerun.job_folder)
        first = self.database.get("run")
        if first and first["scope"] != run["scope"]:
            job = f"{first['spider']} on {first['seeds']}"
            raise InputError(f"JOBDIR holds another job ({job}): repeat its command, or name a new folder")
        self.resumed = first is not None
        if is_distributed(settings):
            derived = {spec.key for spec in derived_fields(schema)} if schema else set()
            link = join_job(settings, arguments, run, derived)
            from extractor.state.redis.findings import RedisFindings
            from extractor.state.redis.frontier import RedisFrontier
            from extractor.state.redis.learning import RedisLedger, RedisSiteStore

            self.shared_name = f"{arguments.job} {link.token}"
            self.frontier, self.sites, self.ledger = RedisFrontier(link), RedisSiteStore(link), RedisLedger(link)
            self.findings = RedisFindings(link)
        else:
            self.frontier, self.ledger = SqliteFrontier(self.database), JobLedger(self.database)
            self.sites, self.findings = FileSiteStore(state / "sites"), SqliteFindings(self.database)
        copies = {runs.PAGES_FILE: given.text("EXTRACTOR_PAGE_LOG"), runs.REJECTS_FILE: given.text("EXTRACTOR_REJECTS")}
        self.record = RunRecord(state, self.database, run, copies)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler, shared(crawler, Arguments), shared(crawler, Schemas).own, shared(crawler, Rerun))

    def close(self) -> None:
        self.record.close()
        self.frontier.close()
        self.database.close()


def _describe(
    spider: str, schema: type[BaseModel] | None, arguments: Arguments, earlier: runs.Run | None
) -> dict[str, Any]:
    """The start of run.json. Runs of one scope can be compared."""
    name, fields = (schema.__name__, schema.model_fields) if schema else ("", {})
    seeds = str(Path(arguments.seeds).absolute()) if _names_a_file(arguments.seeds) else arguments.seeds
    scope = f"{spider} {name} {seeds}" + (f" {arguments.selection}" if arguments.selection else "")
    return {
        "version": runs.VERSION,
        "id": new_run_id(),
        "spider": spider,
        "schema": name,
        "fields": [field.serialization_alias or name for name, field in fields.items()],
        "seeds": earlier.seeds_argument if earlier else arguments.shown_seeds,
        "scope": earlier.scope if earlier else hashlib.sha256(scope.encode()).hexdigest()[:16],
        "selection": arguments.selection,
        "job": arguments.job or None,
        "started": now(),
        "finished": None,
        "rerun_of": earlier.id if earlier else None,
    }


def _names_a_file(seeds: str) -> bool:
    return bool(seeds) and "://" not in seeds and not seeds.startswith(("[", "{", '"'))
