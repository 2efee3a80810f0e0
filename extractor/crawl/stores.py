"""Choosing where a job's state lives: in this process's SQLite file, or in Redis for a fleet."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings

from extractor.crawl.arguments import Arguments
from extractor.crawl.fleet import check_call, is_distributed, join_job
from extractor.llm.budget import Ledger, Spent
from extractor.state.database import Database
from extractor.state.frontier import Frontier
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


def open_stores(
    settings: BaseSettings, arguments: Arguments, database: Database, state: Path, run: dict[str, Any]
) -> tuple[Frontier, SiteStore, Ledger]:
    """`run` describes the crawl, as its record does."""
    check_call(settings, arguments)
    if not is_distributed(settings):
        return SqliteFrontier(database), FileSiteStore(state / "sites"), JobLedger(database)
    link = join_job(settings, arguments, run)
    from extractor.state.redis.frontier import RedisFrontier
    from extractor.state.redis.learning import RedisLedger, RedisSiteStore

    return RedisFrontier(link), RedisSiteStore(link), RedisLedger(link)
