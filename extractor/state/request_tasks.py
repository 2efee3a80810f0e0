"""Giving a request its task: the seed that it counts for, and the id by which a repeat is told."""

from __future__ import annotations

import itertools
import secrets
from dataclasses import replace
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.dupefilters import BaseDupeFilter
from scrapy.settings import default_settings
from scrapy.utils.misc import build_from_crawler, load_object

from extractor.arguments import Schemas
from extractor.components import shared
from extractor.dom.urls import canonical
from extractor.state.job import Job
from extractor.state.request_state import RequestState
from extractor.state.requests import STATE, NotStorable, RequestCodec
from extractor.state.tasks import Task, digest, url_id

_REPLACEABLE = ("DUPEFILTER_CLASS", "REQUEST_FINGERPRINTER_CLASS")


class RequestTasks:
    """The frontier keeps the ids that it has seen, in the same commit as the queue.

    A project's own DUPEFILTER_CLASS and REQUEST_FINGERPRINTER_CLASS are obeyed.
    """

    def __init__(self, crawler: Crawler, schemas: Schemas, *, trusted: bool) -> None:
        assert crawler.spider
        self.codec = RequestCodec(crawler.spider, trusted=trusted)
        settings, self._schemas = crawler.settings, schemas
        has_own = {name for name in _REPLACEABLE if settings[name] != getattr(default_settings, name)}
        self._fingerprinter = crawler.request_fingerprinter if "REQUEST_FINGERPRINTER_CLASS" in has_own else None
        self.dupefilter: BaseDupeFilter | None = None
        if "DUPEFILTER_CLASS" in has_own:
            self.dupefilter = build_from_crawler(load_object(settings["DUPEFILTER_CLASS"]), crawler)
        self._starts = itertools.count()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler, shared(crawler, Schemas), trusted=not shared(crawler, Job).frontier.shared)

    def task_for(self, request: Request, parent: RequestState | None) -> Task:
        """A new task. Raises InputError if the request names no usable schema."""
        given = request.meta.get(STATE)
        if not isinstance(given, Task):
            task = parent.task.child(request.url, "link") if parent else Task(request.url, request.url)
        elif given.url == request.url or given.id == url_id(request.url):
            task = replace(given)
        else:  # a middleware has changed its URL
            task = replace(given, url=request.url, id=0)
        task.id = self._fingerprint(request, task)
        if request.dont_filter or (self.dupefilter and parent):
            task.id = digest(f"{task.id} {self._occasion(request, task, parent)}")
        try:
            task.request = self.codec.dump(request)
        except NotStorable as error:
            task.request = {"not_stored": str(error), "open_page": "playwright_page" in request.meta}
        return task

    def _fingerprint(self, request: Request, task: Task) -> int:
        """A page that is fetched for its links, or for another schema, has not been read for this one."""
        schema = self._schemas.of(request)
        purpose = "" if schema and schema is self._schemas.own else schema.__name__ if schema else "not extracted"
        if self._fingerprinter:
            return digest(f"{self._fingerprinter.fingerprint(request).hex()} {purpose}")
        if purpose or request.body or request.method != "GET":
            return digest(f"{canonical(task.url)} {request.method} {request.body.hex()} {purpose}")
        return task.id

    def _occasion(self, request: Request, task: Task, parent: RequestState | None) -> str:
        """Tells a wanted repeat from the same output of a callback that runs again after a kill."""
        if parent:
            parent.yielded[task.id] += 1
            return f"{parent.task.id} {parent.yielded[task.id]}"
        is_seed = request.meta.get("is_start_request") and self._schemas.of(request)
        # Any other start request, such as a login, is made at each start, as under Scrapy's own scheduler.
        return str(next(self._starts)) if is_seed else secrets.token_hex(8)
